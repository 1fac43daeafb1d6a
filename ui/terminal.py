"""Printing text that came from a document."""

import json
import re
from typing import TextIO

# A document must not be able to move the cursor or start a line of its own.
_CONTROLS = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029]")


def print_line(text: str, file: TextIO | None = None) -> None:
    print(_CONTROLS.sub(" ", text), file=file)


def print_json(data: object) -> None:
    print(json.dumps(data, ensure_ascii=False, indent=2))
