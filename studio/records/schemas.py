"""Every record in this package, by name, for its JSON Schema to be printed."""

import pkgutil
from importlib import import_module

from studio import records
from studio.records.base import Model, Record


def record_types() -> dict[str, type[Model]]:
    modules = (import_module(each.name) for each in pkgutil.iter_modules(records.__path__, f"{records.__name__}."))
    found = {
        name: kind
        for module in modules
        for name, kind in vars(module).items()
        if isinstance(kind, type) and kind.__module__ == module.__name__ and not name.startswith("_")
        if issubclass(kind, Model) and kind not in (Model, Record)
    }
    return dict(sorted(found.items()))
