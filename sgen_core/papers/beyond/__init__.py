"""Questions that the first paper left open."""

TITLE = "Beyond the papers: rare escapes"
SOURCE = "Computed here; the claims tested are those of Kramers' theory, not of either paper"
ORDER = 3
