"""What came after the two papers: other neurons, a drive, and noise in a random network."""

TITLE = "The sequels: other neurons, drives and noise"
SOURCE = "Computed here; each figure says whose claim it tests, and quotes no number as theirs"
ORDER = 4
