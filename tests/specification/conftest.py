from datetime import datetime, timedelta

import pytest

from native.formats import open_artifact
from studio.gate.verification import store_faults
from studio.records import base
from studio.review.log import Log
from tests.support.gate import CONTRACT, NOTICE, PAYMENT, submitted


@pytest.fixture(autouse=True)
def sound_store(store, monkeypatch):
    """Whatever a test did, each log replays to the state that its writer holds, and the store verifies."""
    writers, append = {}, Log.append

    def watched(log, entries, attachments):
        append(log, entries, attachments)
        writers[id(log)] = log

    monkeypatch.setattr(Log, "append", watched)
    yield
    for log in writers.values():
        if store.head(log.id):
            log.store = store  # A module’s run has closed its own.
            log.catch_up()
            assert Log.read(store, log.id).state == log.state
    assert list(store_faults(store, open_artifact)) == []


@pytest.fixture
def evaluated(store):
    """A caller, and its review of a contract with the required finding "pay" and the optional one "notice"."""
    return submitted(store, CONTRACT, PAYMENT, NOTICE)


@pytest.fixture
def wait(monkeypatch):
    """Moves the studio's clock on."""
    passed = []

    class Clock(datetime):
        @classmethod
        def now(cls, tz=None):
            return datetime.now(tz) + sum(passed, timedelta())

    monkeypatch.setattr(base, "datetime", Clock)
    return lambda **duration: passed.append(timedelta(**duration))
