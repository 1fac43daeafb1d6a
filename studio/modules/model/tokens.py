"""Sharing out a model's context, with no tokenizer: each model has its own, and it would have to be downloaded."""

import re
from math import ceil

from studio.records.destinations import ModelSettings

BYTES_PER_TOKEN = 3  # English prose is nearer four and a half.
_LONGEST_ANSWER, _ANSWER_PER_ASK = 16_000, 200
_DENSE = re.compile(r"[^A-Za-z ]")  # Figures, signs and other alphabets take up to a token each.


def tokens_in(text: str) -> int:
    """It errs on the high side."""
    plain, dense = _DENSE.subn("", text)
    return ceil(len(plain) / 4 + max(dense * 0.8, (len(text.encode(errors="replace")) - len(plain)) / 2))


def answer_room(settings: ModelSettings) -> int:
    return min(settings.context_tokens // 4, _LONGEST_ANSWER)


def most_asks(settings: ModelSettings) -> int:
    """As many as one answer has room for."""
    return max(1, answer_room(settings) // _ANSWER_PER_ASK)
