"""Overfitting a reused panel from its released scores alone (section 7.5). NumPy only."""
