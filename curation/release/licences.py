"""Translate the name of a licence to its id on the Hugging Face Hub, and to the address of its text."""

import re

from curation.spec.model import Schema

LICENCE_FILE = "LICENSE"
"""Where a release keeps a copy of the source's licence file, as the Hub asks."""

# The Hub's licences are from https://huggingface.co/docs/hub/repositories-licenses.
# For these, the Hub's id is the SPDX id in lower case.
_SPDX_IDS = (
    "AFL-3.0 AGPL-3.0 Apache-2.0 Artistic-2.0 BSD-2-Clause BSD-3-Clause BSD-3-Clause-Clear BSL-1.0 CC0-1.0 "
    "CC-BY-2.0 CC-BY-2.5 CC-BY-3.0 CC-BY-4.0 CC-BY-NC-2.0 CC-BY-NC-3.0 CC-BY-NC-4.0 CC-BY-NC-ND-3.0 CC-BY-NC-ND-4.0 "
    "CC-BY-NC-SA-2.0 CC-BY-NC-SA-3.0 CC-BY-NC-SA-4.0 CC-BY-ND-4.0 CC-BY-SA-3.0 CC-BY-SA-4.0 CDLA-Permissive-1.0 "
    "CDLA-Permissive-2.0 CDLA-Sharing-1.0 ECL-2.0 EPL-1.0 EPL-2.0 etalab-2.0 EUPL-1.1 GPL-2.0 GPL-3.0 ISC "
    "LGPL-2.1 LGPL-3.0 LPPL-1.3c MIT MPL-2.0 MS-PL NCSA OFL-1.1 OSL-3.0 PostgreSQL Unlicense WTFPL Zlib"
)
_SPDX_ID_BY_HUB_ID = {name.lower(): name for name in _SPDX_IDS.split()} | {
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
_HUB_ID_BY_NAME = {name: name for name in (*_SPDX_ID_BY_HUB_ID, *_HUB_ONLY_IDS.split())}
_HUB_ID_BY_NAME |= {spdx_id.lower(): name for name, spdx_id in _SPDX_ID_BY_HUB_ID.items()}
# SPDX tells GPL-3.0-only from GPL-3.0-or-later, and the Hub does not.
_VERSION_SUFFIX = re.compile(r"-(only|or-later)$")


def names_licence(schema: Schema) -> bool:
    """False if the schema's licence is missing, or is only a word such as "unknown"."""
    return schema.license.strip().lower() not in ("", "unknown", "other", "none")


def hub_id(licence: str) -> str | None:
    """The Hub's id for a licence that is given by that id or by its SPDX id."""
    name = "-".join(licence.lower().split())
    return _HUB_ID_BY_NAME.get(_VERSION_SUFFIX.sub("", name))


def licence_url(licence: str) -> str | None:
    if re.match(r"https?://", licence):
        return licence
    spdx_id = _SPDX_ID_BY_HUB_ID.get(hub_id(licence) or "")
    if not spdx_id:
        return None
    page = licence if _VERSION_SUFFIX.search(licence) else spdx_id
    return f"https://spdx.org/licenses/{page}.html"
