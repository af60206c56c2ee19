"""The protocol: its loop, and how one is built. Imports neither Hydra nor W&B."""
