"""Run model-written Python in Monty, an interpreter in a process of its own that has no sockets and no files."""

from importlib.util import find_spec

from curation.factcheck.records import ToolError

SECONDS = 5.0
MEMORY = 256 * 2**20
_MOST_OUTPUT = 2**16


def why_off() -> str:
    """Empty if code can be run. There is no fallback to this process's Python."""
    if find_spec("pydantic_monty") is None:
        return "its sandbox, pydantic-monty, is not installed"
    try:
        run_code("1")
    except (ToolError, ImportError) as error:
        return f"its sandbox does not start: {error}"
    return ""


def run_code(code: str, seconds: float = SECONDS, memory: int = MEMORY) -> str:
    """What the code printed, and the value of its last expression. Nothing is mounted, and no host function is lent."""
    import pydantic_monty as monty

    limits = monty.ResourceLimits(max_feed_duration_secs=seconds, max_memory=memory, max_total_sleep_secs=seconds)
    printed = monty.CollectString(max_bytes=_MOST_OUTPUT)
    try:
        with monty.Monty(request_timeout=2 * seconds + 5) as pool, pool.checkout(limits=limits) as session:
            value = session.feed_run(code, print_callback=printed)
        shown = "" if value is None else repr(value)
    except (monty.MontyError, OSError, RuntimeError, ValueError) as error:
        raise ToolError(str(error)) from error
    if not (output := (printed.output + shown).strip()):
        raise ToolError("the code ran but printed nothing; print the result")
    return output[:_MOST_OUTPUT]
