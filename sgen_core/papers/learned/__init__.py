"""Networks that learn a series, and are then fed their own output."""

TITLE = "Learning a series"
SOURCE = "Computed here; each figure says whose claim it tests, and quotes no number as theirs"
ORDER = 5
