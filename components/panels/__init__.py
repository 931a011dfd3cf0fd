"""Explore's panels. A module here declares one as PANEL; see `explore.panel.Panel`."""
