"""The argument and the options by which `eval score` and `eval run` open a release or audit a dataset."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Annotated

import typer

from curation.commands._audited import Auditing, Reading
from curation.commands._chat_options import ChatOptions
from curation.errors import CurateError

if TYPE_CHECKING:
    from curation.evaluation.leaderboard.loading import ScoredData

Data = Annotated[str, typer.Argument(metavar="DATA", help="A release, or a dataset that is then audited first.")]


@dataclass(frozen=True)
class AuditingForScores(Auditing):
    """The audit uses no neural model, so that a result is the same on every install."""

    no_models: Annotated[bool, typer.Option("--no-models", hidden=True)] = True

    def opened(self, path: str, reading: Reading) -> "ScoredData":
        from curation.evaluation.leaderboard.loading import open_scored_data
        from curation.release import is_release

        has_audit_options = (
            replace(self, responses=None, chat_options=ChatOptions()) != AuditingForScores() or reading != Reading()
        )
        if is_release(path) and has_audit_options:
            raise CurateError(f"{path} is a release, with its own schema and findings. Leave out an audit's options.")
        return open_scored_data(path, lambda: self.audit(path, reading))
