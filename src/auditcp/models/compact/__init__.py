"""A small model that computes on content cells only, and predicts the output's shape."""

from auditcp.models.compact.model import Compact

__all__ = ["Compact"]
