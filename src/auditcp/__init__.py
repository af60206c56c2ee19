"""Curriculum learning paid by signed progress on a sealed audit panel."""
