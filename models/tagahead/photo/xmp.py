"""The properties in an XMP packet, be it inside a photo or a sidecar beside it."""

from xml.etree.ElementTree import Element, ParseError

from defusedxml import ElementTree

from tagahead.errors import BadInput, TooLarge

PACKET_BYTES = 32 * 1024 * 1024

NAMESPACES = {
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "dc": "http://purl.org/dc/elements/1.1/",
    "xmp": "http://ns.adobe.com/xap/1.0/",
    "exif": "http://ns.adobe.com/exif/1.0/",
    "photoshop": "http://ns.adobe.com/photoshop/1.0/",
    "lr": "http://ns.adobe.com/lightroom/1.0/",
    "digiKam": "http://www.digikam.org/ns/1.0/",
}
_RDF = f"{{{NAMESPACES['rdf']}}}"
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"


class Packet:
    """Properties are named with the prefixes of NAMESPACES, whichever the packet itself uses."""

    def __init__(self, data: bytes) -> None:
        if len(data) > PACKET_BYTES:
            raise TooLarge(f"the XMP is over the limit of {PACKET_BYTES >> 20} MiB")
        try:
            root = ElementTree.fromstring(data)
        except (ParseError, ValueError, LookupError) as error:
            raise BadInput(f"the XMP is damaged: {error}") from error
        rdf = next(root.iter(f"{_RDF}RDF"), None)
        if rdf is None:
            raise BadInput("not XMP: there is no rdf:RDF element")
        # Only its children: deeper descriptions are of other files that went into this one.
        self._descriptions = list(rdf)

    def values(self, name: str) -> list[str]:
        """A list's items, or a simple value alone. The default language comes first."""
        prefix, local = name.split(":")
        tag = f"{{{NAMESPACES[prefix]}}}{local}"
        found = []
        for description in self._descriptions:
            found.append(description.get(tag, ""))
            for element in description.findall(tag):
                items = element.findall(f"*/{_RDF}li") or [element]
                items.sort(key=lambda item: item.get(_LANGUAGE) != "x-default")
                found += map(_text, items)
        return [value for value in map(str.strip, found) if value]

    def value(self, name: str) -> str:
        return next(iter(self.values(name)), "")


def _text(element: Element) -> str:
    return element.findtext(f".//{_RDF}value") or element.text or ""
