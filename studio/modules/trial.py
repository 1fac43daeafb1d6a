"""Testing a connection with a made-up sentence, so that nothing of any review is sent."""

import threading
from pathlib import Path

from studio.artifact import Opener
from studio.errors import UserError
from studio.files import write_file
from studio.modules import registry
from studio.modules.compatibility import check_connection
from studio.modules.job import Job, StoppedError
from studio.modules.roles import ROLES
from studio.modules.running import answer_of
from studio.records.asking import Asked
from studio.records.base import GovernanceEnvelope, new_id
from studio.records.destinations import Destination
from studio.records.routing import NamedFile, Parcel
from studio.store.store import ref_of
from studio.wording import counted, duration, quoted

SENTENCE = "The Supplier shall deliver the goods within 30 days."
_LONGEST_SECONDS = 120


def try_out(module: Destination, home: Path, document: bytes, opener: Opener, stopped: threading.Event) -> str:
    """Says what came back. `document` holds `SENTENCE`."""
    check_connection(module := registry.as_it_is_now(module, home))
    if module.kind == "folder":
        write_file(probe := Path(module.folder, f".{new_id('test')}"), b"")
        probe.unlink()
        return "The folder can be written to."
    expected = "evaluation_findings" if module.role == "evaluator" else ROLES[module.role].answer
    parcel = Parcel(
        delivery_id="test",
        review_id="test",
        input_port=next(iter(module.routes.values()), ""),
        package={},
        governance=GovernanceEnvelope(),
        expected_response=expected,
        asks=(Asked(id="test", kind="instruction", text='Replace "30 days" with "45 days".'),),
        records={},
        files=(NamedFile(name="Test.docx", ref=ref_of(document)),),
        objects=(),
    )
    job = Job(
        module, parcel, {ref_of(document): document}, opener(document, "Test.docx").content, stopped, lambda _: None
    )
    limit = threading.Timer(seconds := min(module.time_limit, _LONGEST_SECONDS), stopped.set)
    limit.start()
    try:
        answer, _ = answer_of(job)
    except StoppedError:
        raise UserError(f"It did not answer within {duration(seconds)}.") from None
    finally:
        limit.cancel()
    parts = [counted(len(answer.edits), "edit")] * bool(answer.edits) + ["a document"] * bool(answer.document)
    parts += [counted(len(answer.evaluation.findings), "finding")] if answer.evaluation else []
    parts += [quoted(answer.message, 120)] * bool(answer.message)
    return f"It answered a test request{' with ' * bool(parts)}{', '.join(parts)}."
