"""Running the pipeline commands as another program does."""

import json
import os
import re
import subprocess
import sys
from contextlib import contextmanager

from mcp import Client, StdioServerParameters

from native.formats import open_artifact
from studio.records.ports import APPROVED, REVISOR
from studio.review.review import Review
from tests.support import gate
from tests.support.documents import docx
from tests.support.outside_tools import ROOT

PROGRAM = [sys.executable, "-m", "legal_review_studio"]
LEASE, REVISED = (docx("The Tenant pays the rent.", f"Invoices are due in {days} days.") for days in (30, 45))


@contextmanager
def started(*arguments, program=PROGRAM, **options):
    command = [*program, *map(str, arguments)]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8", **options
    ) as child:
        try:
            yield child
        finally:
            child.kill()


def finished(child):
    out, said = child.communicate(timeout=120)
    return subprocess.CompletedProcess(child.args, child.returncode, out, said)


def run(*arguments, **options):
    with started(*arguments, **options) as child:
        return finished(child)


def output(*arguments):
    done = run(*arguments)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.strip()


def collected(review_id, *options):
    return json.loads(output("wait", review_id, "--timeout", 60, *options))


def ports(status):
    return [each["receipt"]["output_port"] for each in status["parcels"]]


def client(*arguments, program=PROGRAM, **variables):
    command, *rest = [*program, *arguments]
    return Client(StdioServerParameters(command=command, args=rest, env=os.environ | variables))


def lawyers(store, review_id):
    return Review.load(store, review_id, open_artifact, "Reviewer")


def approve(review):
    gate.decide(review, "approve_continue", to={APPROVED: "caller"}, reason="Checked")


def send_back(review, **plan):
    gate.decide(review, "send_to_revisor", **{"to": {REVISOR: "caller"}, "instruction": "Make it 45 days"} | plan)


def manual():
    return (ROOT / "docs" / "pipelines.md").read_text("utf-8")


def examples(language):
    return re.findall(f"```{language}\n(.*?)```", manual(), re.DOTALL)
