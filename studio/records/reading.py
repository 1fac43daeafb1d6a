"""Reading a record that somebody else wrote, with an error that names the field."""

import json
from typing import TypeVar

from pydantic import ValidationError

from studio.errors import UserError
from studio.files import MEGABYTE
from studio.records.base import Model

MAX_JSON_BYTES = 50 * MEGABYTE
Read = TypeVar("Read", bound=Model)


def json_of(data: bytes, name: str) -> object:
    if len(data) > MAX_JSON_BYTES:
        raise UserError(f"“{name}” is over the limit of {MAX_JSON_BYTES // MEGABYTE} MB for JSON.")
    try:
        return json.loads(data)
    except json.JSONDecodeError as error:
        raise UserError(f"“{name}” is not JSON: {error.msg.lower()} at line {error.lineno}. Correct it.") from None
    except (ValueError, RecursionError):
        raise UserError(f"“{name}” is not JSON in UTF-8, or is nested too deeply. Save it again.") from None


def validated(kind: type[Read], data: object, name: str) -> Read:
    try:
        return kind.model_validate(data)
    except ValidationError as error:
        first = error.errors()[0]
        field = "".join(f"[{each}]" if isinstance(each, int) else f".{each}" for each in first["loc"]).lstrip(".")
        raise UserError(
            f"“{name}” cannot be used: {field or 'its top level'}: {first['msg']}. See “review-studio schema”."
        ) from None
