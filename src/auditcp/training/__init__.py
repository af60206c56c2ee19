"""The loop, the tuned step and checkpoints. Imports neither Hydra nor W&B."""
