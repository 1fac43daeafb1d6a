"""The wheel's one top-level package: it puts the application's own packages on the path and starts it."""

import sys
from pathlib import Path


def main() -> int:
    bundled = Path(__file__).with_name("_app")
    if bundled.is_dir():  # An editable install has the checkout on the path instead.
        sys.path.insert(0, str(bundled))
    from ui.cli import main as run

    return run(sys.argv[1:])
