"""The tasks that `inspect eval` finds through this package's entry point. Needs the `eval` extra."""

from inspect_ai import task

from curation.evaluation.leaderboard.tasks import items
from curation.evaluation.parties.tasks import parties

# inspect-ai adds the prefix `curation/` by itself, except in an editable install, which it does not recognise.
task(name="curation/items")(items)
task(name="curation/parties")(parties)
