"""Writes tags into an XMP sidecar, and keeps all else in it."""

import unicodedata
from collections.abc import Collection

from lxml import etree

from tagahead.errors import BadInput
from tagahead.formats.details import Details
from tagahead.photo.keywords import gather
from tagahead.photo.metadata import read_sidecar
from tagahead.photo.xmp import NAMESPACES, Packet
from tagahead.tags import identity

EMPTY = b"""<?xml version="1.0" encoding="UTF-8"?>
<x:xmpmeta xmlns:x="adobe:ns:meta/" x:xmptk="tagahead">
 <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
  <rdf:Description rdf:about="">
  </rdf:Description>
 </rdf:RDF>
</x:xmpmeta>
"""
# Each property's kind of list, and what separates the levels of a path in it. Immich reads no
# dc:subject, so a tag without a path goes into the other two as well.
_PROPERTIES = {
    "dc:subject": ("Bag", ""),
    "lr:hierarchicalSubject": ("Bag", "|"),
    "digiKam:TagsList": ("Seq", "/"),
}
# XMP has no escape for a separator inside a level. Its full-width twin has the same identity.
_TWINS = {"|": "｜", "/": "／"}
_RDF = f"{{{NAMESPACES['rdf']}}}"


def merged(old: bytes, ours: Details, dropped: Collection[str] = ()) -> bytes:
    """``old`` with our tags first, then its others but for those whose identity is ``dropped``.

    If the keywords are right already, the result is ``old`` itself.
    """
    theirs = Details() if old is EMPTY else Details.of_file(read_sidecar(old))
    final = Details()
    final.absorb(ours)
    final.absorb(Details([t for t in theirs.tags if identity(t) not in dropped], theirs.paths))
    gone = Details([tag for tag in theirs.tags if identity(tag) in dropped], theirs.paths)
    packet, changes = Packet(old), {}
    for name, (_, separator) in _PROPERTIES.items():
        present = packet.values(name)
        items = _reconciled(present, _items(final, separator), _items(gone, separator), dropped)
        if items != present:
            changes[name] = items
    return _rewritten(old, changes) if changes else old


def _items(details: Details, separator: str) -> dict[str, str]:
    """A property's items by their identity. A parent in some path isn't repeated at the top."""
    paths = {tag: details.paths.get(identity(tag), []) if separator else [] for tag in details.tags}
    parents = {identity(level) for some in paths.values() for path in some for level in path[:-1]}
    twins = str.maketrans({mark: _TWINS[mark] for mark in _TWINS if mark in ("|", separator)})
    items = [
        separator.join(level.translate(twins) for level in [*path[:-1], tag])
        for tag in details.tags
        for path in paths[tag] or ([] if identity(tag) in parents else [[tag]])
    ]
    return {identity(item): item for item in items}


def _reconciled(
    present: list[str], wanted: dict[str, str], gone: dict[str, str], dropped: Collection[str]
) -> list[str]:
    others = []
    for item in present:
        if (key := identity(item)) in wanted:
            if unicodedata.normalize("NFKC", wanted[key]) == item:
                wanted[key] = item
        elif key not in gone and key not in dropped and len(gather([[item]])[0]) <= 1:
            others.append(item)  # A list typed as one keyword is among the wanted, tag by tag.
    return [*wanted.values(), *others]


def _rewritten(old: bytes, changes: dict[str, list[str]]) -> bytes:
    try:
        root = etree.fromstring(old, etree.XMLParser(resolve_entities=False, huge_tree=True))
    except etree.XMLSyntaxError as error:
        raise BadInput(f"the XMP is damaged: {error}") from error
    rdf = next(root.iter(f"{_RDF}RDF"))
    if rdf.find("*") is None:
        etree.SubElement(rdf, f"{_RDF}Description", {f"{_RDF}about": ""})
    for name, items in changes.items():
        _set_property(rdf, name, items)
    declared = old.lstrip(b"\xef\xbb\xbf").startswith(b"<?xml")
    return etree.tostring(root.getroottree(), encoding="UTF-8", xml_declaration=declared) + b"\n"


def _set_property(rdf: etree._Element, name: str, items: list[str]) -> None:
    prefix, local = name.split(":")
    tag = f"{{{NAMESPACES[prefix]}}}{local}"
    for description in rdf.findall("*"):
        description.attrib.pop(tag, None)
    found = rdf.findall(f"*/{tag}")
    for spare in found[1 if items else 0 :]:
        spare.getparent().remove(spare)
    if not items:
        return
    if found:
        element = found[0]
        element.clear(keep_tail=True)
    else:
        element = _appended(rdf.find("*"), tag, {prefix: NAMESPACES[prefix]})
    holder = etree.SubElement(element, _RDF + _PROPERTIES[name][0])
    for item in items:
        etree.SubElement(holder, f"{_RDF}li").text = item
    etree.indent(element, " ", level=3)


def _appended(description: etree._Element, tag: str, prefixes: dict[str, str]) -> etree._Element:
    if len(description):
        description[-1].tail = "\n   "
    else:
        description.text = "\n   "
    element = etree.SubElement(description, tag, nsmap=prefixes)
    element.tail = "\n  "
    return element
