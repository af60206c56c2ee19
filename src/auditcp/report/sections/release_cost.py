"""What each release costs the curriculum: a training report against the naive release."""

from collections.abc import Sequence

from auditcp.report.content import Section
from auditcp.report.groups import Group
from auditcp.report.sections import train


def section(groups: Sequence[Group], against: Sequence[Group]) -> Section:
    naive = [group for group in groups if group.settings["release"] == "naive"]
    made = train.section(groups, against or naive)
    made.notes.append("The paper has no such experiment. Under one_shot the scheduler is blind.")
    return made
