"""Pools drawn from ARC-TGI's generators, which run in processes of their own."""
