"""Goodhart's law by the tails, after El-Mhamdi and Hoang (2024). Needs no torch."""
