"""Reading a record that somebody else wrote, with an error that names the field."""

import json
from collections import Counter
from collections.abc import Callable
from typing import Any, TypeVar

from pydantic import ValidationError
from pydantic_core import PydanticSerializationError

from studio.errors import UserError
from studio.files import MEGABYTE
from studio.records.base import Model

MAX_JSON_BYTES = 50 * MEGABYTE
Read = TypeVar("Read", bound=Model)
_PLAINER = {  # Where pydantic speaks of Python's types.
    "model_type": "Input should be an object",
    "dict_type": "Input should be an object",
    "tuple_type": "Input should be a list",
    "extra_forbidden": "There is no such field",
    "string_pattern_mismatch": "Input should not be blank",
    "time_delta_parsing": "Input should be a number of seconds, or a duration such as P2D or PT4H",
}


def input_of(data: bytes, name: str, list_field: str = "") -> Any:
    """As programs write it: null is the same as absent, and a bare list stands for the field `list_field`."""

    def without_nulls(pairs: list[tuple[str, object]]) -> dict[str, object]:
        if len(fields := dict(pairs)) < len(pairs):
            twice = Counter(key for key, _ in pairs).most_common(1)[0][0]
            raise UserError(f"“{name}” gives “{twice}” twice in one object. Keep one.")
        return {key: value for key, value in fields.items() if value is not None}

    found = json_of(data, name, without_nulls)
    return {list_field: found} if list_field and isinstance(found, list) else found


def json_of(data: bytes, name: str, to_object: Callable[[list[tuple[str, object]]], object] | None = None) -> object:
    if len(data) > MAX_JSON_BYTES:
        raise UserError(f"“{name}” is over the limit of {MAX_JSON_BYTES // MEGABYTE} MB for JSON.")
    try:
        return json.loads(data, object_pairs_hook=to_object)
    except json.JSONDecodeError as error:
        raise UserError(f"“{name}” is not JSON: {error.msg.lower()} at line {error.lineno}. Correct it.") from None
    except (ValueError, RecursionError):
        raise UserError(f"“{name}” is not JSON in UTF-8, or is nested too deeply. Save it again.") from None


def validated(kind: type[Read], data: object, name: str) -> Read:
    try:
        record = kind.model_validate(data)
        record.model_dump_json()  # JSON can spell half of a character, which cannot be stored.
        return record
    except PydanticSerializationError:
        raise UserError(f"“{name}” holds half of a character, such as \\ud83d. Remove it.") from None
    except ValidationError as error:
        first = error.errors()[0]
        field = "".join(f"[{each}]" if isinstance(each, int) else f".{each}" for each in first["loc"]).lstrip(".")
        why = _PLAINER.get(first["type"], first["msg"])
        raise UserError(
            f"“{name}” cannot be used: {field or 'its top level'}: {why}. See “review-studio schema {kind.__name__}”."
        ) from None
