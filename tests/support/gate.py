"""Deciding as the window does, and looking at what the receivers got."""

import json
from pathlib import Path

from native.formats import open_artifact, tabulate_issues
from studio.gate.callers import Caller, Submission
from studio.gate.decisions import Gate
from studio.gate.parcels import PARCEL_NAME
from studio.gate.plan import Plan
from studio.modules import registry
from studio.modules.roles import ROLES
from studio.records.destinations import Destination
from studio.records.findings import EvaluationResult
from studio.records.inputs import SubmissionPolicy
from studio.review.review import Review


def sheet(review, action, warnings=(), **plan):
    return Gate(review, tabulate_issues).sheet(Plan(action=action, **plan), warnings)


def decide(review, action, **plan):
    """Gives the sheet that was confirmed."""
    gate, plan = Gate(review, tabulate_issues), Plan(action=action, **plan)
    gate.decide(plan, shown := gate.sheet(plan))
    return shown


def approve(review, path, **plan):
    return decide(review, "approve_continue", save_as=str(path), **plan)


def connect(home, role, name="", **fields):
    """A folder module. Its id is its name, which by default is its role."""
    (folder := home.parent / f"{name or role} inbox").mkdir(exist_ok=True)
    home.mkdir(exist_ok=True)
    fields = {"id": name or role, "name": name or role, "routes": ROLES[role].routes, "folder": str(folder)} | fields
    registry.connect(home, module := Destination(kind="folder", role=role, **fields))
    return module


def received(module):
    """Each parcel in a module's folder, the earliest first, with its files' bytes under "bytes"."""
    paths = sorted(Path(module.folder).glob(f"[!.]*/{PARCEL_NAME}"), key=lambda each: each.stat().st_mtime_ns)
    return [
        json.loads(path.read_bytes()) | {"bytes": {each.name: each.read_bytes() for each in path.parent.iterdir()}}
        for path in paths
    ]


def record(review, ref):
    return json.loads(review.log.read_ref(ref))


def sealed(review, port):
    """The latest decision's package for a port, and its attestation."""
    decided = review.state.decisions[-1].decided
    return record(review, decided.packages[port]), record(review, decided.attestation_ref)


def finding(quote, message="It is wrong", severity="high", **fields):
    return {"message": message, "severity": severity, "anchor": {"quote": quote}} | fields


def result(*findings, **fields):
    return EvaluationResult.model_validate({"findings": findings} | fields)


def submitted(store, data, *findings, policy=None, context=(), name="Pipeline", key=None):
    """The caller, and the review as the lawyer opens it."""
    caller, found = Caller(store, open_artifact, name), result(*findings) if findings else None
    review_id = caller.submit(
        Submission("draft.docx", data, key, found, context, SubmissionPolicy.model_validate(policy or {}))
    )
    return caller, Review.load(store, review_id, open_artifact, "Reviewer")
