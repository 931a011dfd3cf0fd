"""Frozen, validated descriptions of a network and its noise, and their links."""
