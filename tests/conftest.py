import os

import pytest
from hypothesis import HealthCheck, settings

from native.formats import open_artifact
from studio.review.review import Review
from studio.store.store import Store
from tests.support import outside_tools

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile(
    "seeded", derandomize=True, max_examples=60, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("long", settings.get_profile("seeded"), derandomize=False, max_examples=3000)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "seeded"))


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the user's own store."""
    monkeypatch.setenv("REVIEW_STUDIO_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def store(home):
    with Store(home) as opened:
        yield opened


@pytest.fixture
def start(store, tmp_path):
    """Starts a review of some bytes, from a file of the user's."""

    def begin(data, name="draft.docx"):
        (tmp_path / name).write_bytes(data)
        return Review.open_file(store, tmp_path / name, open_artifact, "Reviewer")

    return begin


@pytest.fixture
def corpus():
    outside_tools.require(outside_tools.CORPUS.is_dir(), "the corpus is not at ../shared/corpus")
    return outside_tools.CORPUS


@pytest.fixture(scope="session")
def libreoffice(tmp_path_factory):
    outside_tools.require(outside_tools.uno_python(), "LibreOffice and its Python bridge are not installed")
    return outside_tools.LibreOffice(tmp_path_factory.mktemp("libreoffice"))


@pytest.fixture
def studio(qtbot, home):
    from tests.support.driver import Driver

    driver = Driver(qtbot, home)
    yield driver
    driver.close()
