"""Tables under their schemas, and the engines that visit their rows.

A `Dataset` has a `Sheet` for each table: the table together with its schema. A `Part` is a run of a sheet's rows,
which is what one thread or one worker sees at a time. *Shards* are several sheets that hold one logical table.
"""

from curation.dataset.model import Dataset, NotApplicable, Sheet, Skip
from curation.dataset.part import Part

__all__ = ["Dataset", "NotApplicable", "Part", "Sheet", "Skip"]
