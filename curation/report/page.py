"""The frame that every HTML report shares: one offline file, escaped by default."""

from functools import cache
from typing import Any

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from curation import __version__


def render(template: str, package: str = "curation.report", **context: Any) -> str:
    """Fill a template from the `templates` folder of the package, or of this one. It may extend `page.html`."""
    return _environment(package).get_template(template).render(tool_version=__version__, **context)


@cache
def _environment(package: str) -> Environment:
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader("curation.report")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["number"] = lambda value: f"{value:,}"
    return environment
