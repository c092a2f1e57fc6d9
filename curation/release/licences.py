"""A dataset's licence, in the terms of the Hugging Face Hub and as an address."""

import re

from curation.spec.model import Schema

# From https://huggingface.co/docs/hub/repositories-licenses. The first are also SPDX ids, written as SPDX writes them.
_SPDX_IDS = (
    "AFL-3.0 AGPL-3.0 Apache-2.0 Artistic-2.0 BSD-2-Clause BSD-3-Clause BSD-3-Clause-Clear BSL-1.0 CC0-1.0 "
    "CC-BY-2.0 CC-BY-2.5 CC-BY-3.0 CC-BY-4.0 CC-BY-NC-2.0 CC-BY-NC-3.0 CC-BY-NC-4.0 CC-BY-NC-ND-3.0 CC-BY-NC-ND-4.0 "
    "CC-BY-NC-SA-2.0 CC-BY-NC-SA-3.0 CC-BY-NC-SA-4.0 CC-BY-ND-4.0 CC-BY-SA-3.0 CC-BY-SA-4.0 CDLA-Permissive-1.0 "
    "CDLA-Permissive-2.0 CDLA-Sharing-1.0 ECL-2.0 EPL-1.0 EPL-2.0 etalab-2.0 EUPL-1.1 GPL-2.0 GPL-3.0 ISC "
    "LGPL-2.1 LGPL-3.0 LPPL-1.3c MIT MPL-2.0 MS-PL NCSA OFL-1.1 OSL-3.0 PostgreSQL Unlicense WTFPL Zlib"
)
_SPDX_NAMES = {name.lower(): name for name in _SPDX_IDS.split()} | {
    "c-uda": "C-UDA-1.0",
    "lgpl-lr": "LGPLLR",
    "odbl": "ODbL-1.0",
    "odc-by": "ODC-By-1.0",
    "pddl": "PDDL-1.0",
}
_HUB_ONLY_IDS = (
    "bigcode-openrail-m bigscience-bloom-rail-1.0 bigscience-openrail-m bsd cc creativeml-openrail-m "
    "deepfloyd-if-license gemma gfdl gpl lgpl llama2 openrail openrail++"
)
_HUB_IDS = {name: name for name in (*_SPDX_NAMES, *_HUB_ONLY_IDS.split())}
_HUB_IDS |= {spdx.lower(): name for name, spdx in _SPDX_NAMES.items()}
LICENCE_FILE = "LICENSE"
"""Where a release keeps a copy of the source's licence file, as the Hub asks."""


def names_licence(schema: Schema) -> bool:
    return schema.license.strip().lower() not in ("", "unknown", "other", "none")


def hub_id(licence: str) -> str | None:
    """The Hub's id for a licence that is given by that id or by its SPDX id."""
    return _HUB_IDS.get(re.sub(r"-(only|or-later)$", "", "-".join(licence.lower().split())))


def licence_url(licence: str) -> str | None:
    if re.match(r"https?://", licence):
        return licence
    spdx = _SPDX_NAMES.get(hub_id(licence) or "")
    if spdx and re.search(r"-(only|or-later)$", licence):
        spdx = licence
    return f"https://spdx.org/licenses/{spdx}.html" if spdx else None
