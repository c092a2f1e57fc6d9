"""The Python API after an audit: plan a repair, decide, get the repaired frames, release and verify."""

from curation.api.planning import RepairPlan, plan_repair
from curation.api.releasing import verify, write_release

__all__ = ["RepairPlan", "plan_repair", "verify", "write_release"]
