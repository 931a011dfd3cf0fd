"""Explore's panels. A module here declares one as PANEL; see `scene.Panel`."""
