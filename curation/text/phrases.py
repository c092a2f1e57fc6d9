"""Forwards to `curation.wording`."""

from curation.wording import count, listing

__all__ = ["count", "listing"]
