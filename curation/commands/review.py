"""`curate review`"""


def command() -> None:
    """Work through the open findings in a local page."""
