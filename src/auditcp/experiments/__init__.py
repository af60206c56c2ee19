"""One file for each experiment, all built on the same loop."""
