"""A sealed audit, a scheduler and a certificate around any PyTorch training loop."""

from auditcp.api.audits import Audit, PanelAudit, SourceAudit
from auditcp.audit.certificate import Certificate, certify

__all__ = ["Audit", "Certificate", "PanelAudit", "SourceAudit", "certify"]
