"""Run model-written Python in Monty, an interpreter in a process of its own that has no sockets and no files."""

from importlib.util import find_spec

from curation.factcheck.records import ToolError

# The limits were chosen by judgement.
TIME_LIMIT_SECONDS = 5.0
_MEMORY_LIMIT_BYTES = 256 * 2**20
_OUTPUT_LIMIT_BYTES = 64 * 2**10
_SPARE_SECONDS = 5


def why_unavailable() -> str:
    """Why no code can be run here, or "" if it can. This process's own Python is never used as a fallback."""
    if find_spec("pydantic_monty") is None:
        return "its sandbox, pydantic-monty, is not installed"
    try:
        run_code("1")
    except (ToolError, ImportError) as error:
        return f"its sandbox does not start: {error}"
    return ""


def run_code(code: str, seconds: float = TIME_LIMIT_SECONDS) -> str:
    """Return what the code prints, followed by the value of its last expression.

    The sandbox is given no folder and no function of this process.
    """
    import pydantic_monty as monty

    limits = monty.ResourceLimits(
        max_feed_duration_secs=seconds, max_total_sleep_secs=seconds, max_memory=_MEMORY_LIMIT_BYTES
    )
    # The code may run for `seconds`, and sleep for as long again.
    timeout = 2 * seconds + _SPARE_SECONDS
    printed = monty.CollectString(max_bytes=_OUTPUT_LIMIT_BYTES)
    try:
        with monty.Monty(request_timeout=timeout) as pool, pool.checkout(limits=limits) as session:
            value = session.feed_run(code, print_callback=printed)
        last_value = "" if value is None else repr(value)
    except (monty.MontyError, OSError, RuntimeError, ValueError) as error:
        raise ToolError(str(error)) from error
    output = (printed.output + last_value).strip()
    if not output:
        raise ToolError("the code ran but printed nothing; print the result")
    return output[:_OUTPUT_LIMIT_BYTES]
