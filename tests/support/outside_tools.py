"""The corpus, LibreOffice and the schema validator."""

import json
import os
import re
import secrets
import shlex
import shutil
import subprocess
import tempfile
from collections import Counter
from functools import cache
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
CORPUS = Path(os.environ.get("REVIEW_STUDIO_CORPUS", ROOT.parent / "shared" / "corpus"))


def require(present, reason):
    if not present:
        (pytest.fail if os.environ.get("REVIEW_STUDIO_REQUIRE_ALL") else pytest.skip)(reason)


def corpus_files(*patterns):
    """For parametrize. Without the corpus it gives one case, which the corpus fixture skips."""
    found = sorted(path for pattern in patterns for path in CORPUS.glob(pattern) if "password" not in path.name)
    return [pytest.param(path, id=path.name) for path in found] or [None]


@cache
def uno_python():
    """A Python that can talk to LibreOffice. It is the system's, not the project's."""
    office = shutil.which("soffice")
    candidates = [Path(office).resolve().with_name("python"), Path("/usr/bin/python3")] if office else []
    for python in filter(Path.exists, candidates):
        if subprocess.run([python, "-c", "import uno"], capture_output=True).returncode == 0:
            return python
    return None


class LibreOffice:
    """With a profile of its own, so that it never meets one that the user is running."""

    def __init__(self, folder):
        self.folder, self.pipe = folder, f"review_studio_{secrets.token_hex(4)}"
        self.command = ["soffice", f"-env:UserInstallation={(folder / 'profile').as_uri()}", "--norestore", "--nologo"]
        self.listening = [*self.command, f"--accept=pipe,name={self.pipe};urp;"]

    def as_editor(self):
        """A program for the studio's settings: the real LibreOffice, listening for a test's edits."""
        script = self.folder / "soffice"
        script.write_text(f'#!/bin/sh\nexec {shlex.join([*self.listening, "--headless"])} "$@"\n')
        script.chmod(0o755)
        return script

    def do(self, action, *arguments):
        script = Path(__file__).with_name("uno_actions.py")
        done = subprocess.run(
            [uno_python(), script, self.pipe, action, *map(str, arguments)], capture_output=True, text=True, timeout=300
        )
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def convert(self, paths, kind):
        """The converted files, in order. One that LibreOffice could not open is missing."""
        out = Path(tempfile.mkdtemp(dir=self.folder))
        arguments = ["--headless", "--convert-to", kind, "--outdir", out, *paths]
        subprocess.run([*self.command, *arguments], capture_output=True, check=True, timeout=900)
        return [out / f"{Path(path).stem}.{kind.partition(':')[0]}" for path in paths]

    def texts(self, paths):
        return [path.read_text("utf-8-sig") for path in self.convert(paths, "txt:Text (encoded):UTF8")]


def schema_errors(data):
    from openxml_audit import OpenXmlValidator

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "file.docx")
        path.write_bytes(data)
        errors = OpenXmlValidator(max_errors=0).validate(path).errors
    return Counter(re.sub(r"\[\d+\]", "", each.description) for each in errors)


def new_schema_errors(written, *sources):
    """Real files already fail validation, so only kinds of error that no source had count."""
    found = set(schema_errors(written))
    for source in sources if found else ():
        found -= set(schema_errors(source))
    return sorted(found)
