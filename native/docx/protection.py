"""What a document's author has allowed others to do to it."""

from native.docx.names import W, child, is_on
from native.docx.package import Package
from studio.content import Protection

_KINDS: dict[str, Protection] = {"trackedChanges": "tracked", "comments": "comments"}
_KINDS |= {"readOnly": "read_only", "forms": "read_only"}


def protection(package: Package) -> Protection:
    settings = package.related_tree("settings")
    to_modify = child(settings, W + "writeProtection")
    if to_modify is not None and (to_modify.get(W + "hashValue") or to_modify.get(W + "hash")):
        return "read_only"
    restriction = child(settings, W + "documentProtection")
    if restriction is None or not is_on(restriction.get(W + "enforcement")):
        return "none"
    return _KINDS.get(restriction.get(W + "edit", ""), "none")
