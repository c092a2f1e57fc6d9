"""Write, verify, compare and publish releases.

Start at `writing.write_release`, `verifying.verify`, `diffing.diff_paths` or `publishing`.
"""

from curation.release.manifest import Release, is_release
from curation.release.verifying import open_release

__all__ = ["Release", "is_release", "open_release"]
