"""Any measurement over a grid of models, resumable, on threads or on a Dask cluster."""

from .running import sweep

__all__ = ["sweep"]
