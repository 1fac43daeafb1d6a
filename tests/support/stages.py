"""Sequences of stages, and programs to do them."""

from studio.review.sending_events import Ticked
from studio.stages import runner
from studio.stages.outline import Outline, Step
from tests.support.modules import requests_to

MEMO = "answer(message='MEMO: <b>Thirty</b> days is too long.')"


def revising(*pairs):
    return f"answer(edits={[{'quote': old, 'replacement': new} for old, new in pairs]!r})"


def evaluating(*findings, **fields):
    return f"answer(evaluation={ {'findings': list(findings)} | fields!r})"


def step(module, instruction="Do it", **fields):
    return Step(role=module.role, module_id=module.id, instruction=instruction, **fields)


def begin(review, *steps, mode="auto_until_stage_review", **ticked):
    runner.start(review, Outline(mode=mode, steps=steps), Ticked(**ticked))


def numbers_sent(module):
    return [each["package"]["stage_number"] for each in requests_to(module)]
