"""Saved pages: one HTML file, holding states that were computed beforehand."""
