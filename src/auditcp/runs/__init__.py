"""A run's identity, its files and their mirrors."""
