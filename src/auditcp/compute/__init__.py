"""Trains and scores a network on a device, fast. Knows nothing of rewards or schedulers."""
