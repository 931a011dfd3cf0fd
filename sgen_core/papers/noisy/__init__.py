"""The first paper's figures, and its claims that have no figure."""

TITLE = "Noisy time series generation by feed-forward networks"
SOURCE = "A. Priel, I. Kanter and D. A. Kessler"
ORDER = 1
