"""Grids, the sources that yield them, and their split into training stream and panels."""
