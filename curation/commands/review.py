"""`curate review`"""

from typing import Annotated

import typer

from curation import progress
from curation.commands import _options as options
from curation.commands._audited import Auditing, Reading
from curation.commands._decisions import audit_for_decisions, decisions_file, only_dataset
from curation.commands._option_groups import with_option_groups
from curation.errors import require


@with_option_groups
def command(
    path: options.DataPath,
    port: Annotated[int, typer.Option(min=0, max=65535, show_default=False, help="[default: any free port]")] = 0,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the page's address.")] = False,
    decisions: options.Decisions = None,
    *,
    auditing: Auditing,
    reading: Reading,
) -> None:
    """Work through the open findings in a local page. Each decision is saved at once; Ctrl+C ends it."""
    import webbrowser
    from threading import Thread

    require("flask", "review", "The review page")
    from curation.review.page.server import ReviewServer
    from curation.review.worklist import Worklist
    from curation.wording import count

    audit = only_dataset(audit_for_decisions(auditing, path, reading, decisions), path)
    worklist = Worklist(audit, decisions_file(audit, decisions))
    server = ReviewServer(worklist, port)
    print(server.address, flush=True)
    progress.note(
        f"{count(len(worklist.entries), 'finding')} to review. Decisions go to {worklist.file.path}; Ctrl+C ends."
    )
    if not no_browser:
        # A browser that runs in the terminal does not return until it is closed.
        Thread(target=webbrowser.open, args=(server.address,), daemon=True).start()
    server.serve()
    progress.note("The review has ended. `curate repair` shows the edits, and `curate release` writes them.")
