"""Adding a part to a document."""

import posixpath
from itertools import count

from lxml import etree

from native.docx.journal import Journal
from native.docx.names import MC, NAMESPACES, Element
from native.docx.package import CONTENT_TYPES, Package, relationships_part

_RELATIONSHIPS = "http://schemas.openxmlformats.org/package/2006/relationships"
_MICROSOFT = "http://schemas.microsoft.com/office/{}/relationships"
# By relationship: the root's prefix and name, and where the relationship's type is defined.
_KINDS = {
    "comments": ("w", "comments", NAMESPACES["r"]),
    **{kind: ("w", kind, NAMESPACES["r"]) for kind in ("styles", "numbering", "footnotes", "endnotes")},
    "header": ("w", "hdr", NAMESPACES["r"]),
    "footer": ("w", "ftr", NAMESPACES["r"]),
    "commentsExtended": ("w15", "commentsEx", _MICROSOFT.format("2011")),
    "commentsIds": ("w16cid", "commentsIds", _MICROSOFT.format("2016/09")),
    "commentsExtensible": ("w16cex", "commentsExtensible", _MICROSOFT.format("2018/08")),
    "people": ("w15", "people", _MICROSOFT.format("2011")),
}
_STRICT_RELATIONSHIPS = "http://purl.oclc.org/ooxml/officeDocument/relationships"


def open_part(package: Package, journal: Journal, kind: str) -> tuple[str, Element]:
    """The name and root of the main document's part of this kind, made if there is none."""
    part = package.related(kind) or create_part(package, journal, kind)
    return part, journal.open(part)


def create_part(package: Package, journal: Journal, kind: str) -> str:
    prefix, root_name, authority = _KINDS[kind]
    if package.strict and authority == NAMESPACES["r"]:
        authority = _STRICT_RELATIONSHIPS
    part = unused_name(package, posixpath.join(posixpath.dirname(package.main), f"{kind}.xml"))
    extension = "w14" if prefix == "w" else prefix
    declared = {each: NAMESPACES[each] for each in ("w", "r", "mc", extension)}
    root = etree.Element(f"{{{NAMESPACES[prefix]}}}{root_name}", {MC + "Ignorable": extension}, nsmap=declared)
    journal.add_part(part, root)
    declare_type(package, journal, part, f"application/vnd.openxmlformats-officedocument.wordprocessingml.{kind}+xml")
    relate(package, journal, package.main, f"{authority}/{kind}", posixpath.basename(part))
    return part


def unused_name(package: Package, wanted: str) -> str:
    stem, extension = posixpath.splitext(wanted)
    return next(name for number in count() if not package.spelled(name := f"{stem}{number or ''}{extension}"))


def declare_prefix(package: Package, part: str, prefix: str) -> None:
    """Declares one of Microsoft's extensions on a part's root, as one that older programs may ignore."""
    root = package.tree(part)
    if prefix not in root.nsmap or "mc" not in root.nsmap:
        # Every prefix is kept, used or not: "Ignorable" and "Requires" name prefixes where lxml cannot see them.
        kept = {str(found[0]) for _, found in etree.iterwalk(root, events=("start-ns",)) if found and found[0]}
        wanted = {each: NAMESPACES[each] for each in (prefix, "mc")}
        etree.cleanup_namespaces(root, top_nsmap=wanted, keep_ns_prefixes=[*kept, *wanted])
    ignorable = root.get(MC + "Ignorable", "").split()
    root.set(MC + "Ignorable", " ".join(dict.fromkeys([*ignorable, prefix])))


def declare_type(package: Package, journal: Journal, part: str, content_type: str) -> None:
    types = journal.open(package.spelled(CONTENT_TYPES) or CONTENT_TYPES)
    if not any(each.get("PartName", "").lower() == f"/{part}".lower() for each in types):
        tag = etree.QName(etree.QName(types).namespace, "Override")
        etree.SubElement(types, tag, PartName=f"/{part}", ContentType=content_type)


def relate(package: Package, journal: Journal, source: str, relationship_type: str, target: str) -> Element:
    listing = package.spelled(relationships_part(source))
    if listing is None:
        listing = relationships_part(source)
        journal.add_part(listing, etree.Element(f"{{{_RELATIONSHIPS}}}Relationships", nsmap={None: _RELATIONSHIPS}))
    root = journal.open(listing)
    taken = {each.get("Id") for each in root}
    link_id = next(name for number in count(len(taken) + 1) if (name := f"rId{number}") not in taken)
    tag = f"{{{_RELATIONSHIPS}}}Relationship"
    return etree.SubElement(root, tag, Id=link_id, Type=relationship_type, Target=target)
