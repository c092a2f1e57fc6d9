"""Find the JSON objects in a model's reply, which may have prose or code fences around them."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

# Chosen by judgement. It bounds the time spent on a reply that is full of braces.
_MOST_OBJECTS_TRIED = 200


def json_objects(text: str) -> Iterator[dict[str, Any]]:
    """The outermost JSON objects in a text."""
    decoder = json.JSONDecoder(strict=False)
    end_of_previous = 0
    for opening in islice(re.finditer(r'\{\s*"', text), _MOST_OBJECTS_TRIED):
        if opening.start() < end_of_previous:
            continue
        try:
            value, end_of_previous = decoder.raw_decode(text, opening.start())
        except (ValueError, RecursionError):
            continue
        yield value
