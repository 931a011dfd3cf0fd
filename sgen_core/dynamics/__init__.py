"""Compiled kernels that advance a model."""
