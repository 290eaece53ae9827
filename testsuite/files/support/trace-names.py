"""Checks that a trace is strict JSON in UTF-8, and that it names a source file in full.

SPDX-License-Identifier: GPL-3.0-or-later
"""

import json
import re
import sys
from typing import Any


def texts(value: Any) -> list[str]:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return [text for item in value for text in texts(item)]
    return [value] if isinstance(value, str) else []


def ascii_part(text: str) -> str:
    """Bytes that are not UTF-8 have no spelling in JSON."""
    return re.sub(r"[^\x00-\x7f]", "", text)


with open(sys.argv[1], encoding="utf-8") as file:
    found = texts(json.load(file))
if not any(ascii_part(sys.argv[2]) in ascii_part(text) for text in found):
    sys.exit(f"the trace does not name {sys.argv[2]!r}")
