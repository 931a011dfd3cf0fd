"""Measurements on models: seeded tasks, and the reducers that turn their results into answers."""
