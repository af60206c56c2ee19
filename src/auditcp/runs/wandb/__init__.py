"""Mirrors run folders to W&B. The process that trains never imports W&B itself."""
