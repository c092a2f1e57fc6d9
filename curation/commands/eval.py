"""`curate eval`: `score` and `run` for any dataset, and one subcommand for each benchmark of its own kind."""

import typer

from curation.commands import eval_claims, eval_parties, eval_run, eval_score

group = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Score models on a benchmark.")
group.command("score")(eval_score.command)
group.command("run")(eval_run.command)
group.command("parties")(eval_parties.command)
group.command("claims")(eval_claims.command)
