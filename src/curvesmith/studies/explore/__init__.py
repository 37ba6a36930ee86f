"""Design-space exploration: ranks a sweep's designs, measures the promising ones, and reports."""

from curvesmith.studies.explore.budget import Fit, fit
from curvesmith.studies.explore.report import check_report, write_report
from curvesmith.studies.explore.rows import Exploration, Row
from curvesmith.studies.explore.search import explore
from curvesmith.studies.explore.sweep import Limits, Sweep, load_sweep

__all__ = [
    "Exploration",
    "Fit",
    "Limits",
    "Row",
    "Sweep",
    "check_report",
    "explore",
    "fit",
    "load_sweep",
    "write_report",
]
