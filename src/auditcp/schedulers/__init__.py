"""Scalars in, a source index out. NumPy only."""
