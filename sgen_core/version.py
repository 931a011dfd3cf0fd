"""The product's version, for the files that record it."""

VERSION = "0.2.0"
