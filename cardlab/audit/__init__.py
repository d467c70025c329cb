"""Check someone else's comparer against any showdown game."""

from cardlab.audit.cases import as_frame
from cardlab.audit.comparers import Comparer
from cardlab.audit.verdicts import Audit, audit

__all__ = ["Audit", "Comparer", "as_frame", "audit"]
