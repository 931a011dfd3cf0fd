"""The second paper's figures, and its claims about the passage to chaos."""

TITLE = "Emergence of chaos in asymmetric networks"
SOURCE = "I. Kanter"
ORDER = 2
