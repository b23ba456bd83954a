import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from tagahead.errors import BadInput
from tagahead.formats.details import Details
from tagahead.formats.sidecar import EMPTY, merged
from tagahead.photo.metadata import read_sidecar
from tagahead.photo.xmp import Packet
from tagahead.tags import identity, unique
from tests.library.making import xmp

DARKTABLE = """<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?>
<x:xmpmeta xmlns:x="adobe:ns:meta/"><!-- edited by hand -->
 <r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
  <r:Description r:about="" xmlns:darktable="http://darktable.sf.net/" darktable:note="a&#10;b"
    xmlns:d="http://purl.org/dc/elements/1.1/" xmlns:lr="http://ns.adobe.com/lightroom/1.0/">
   <darktable:history><r:Seq><r:li darktable:operation="exposure"/></r:Seq></darktable:history>
   <d:subject><r:Seq><r:li>old</r:li><r:li>theirs; also theirs</r:li></r:Seq></d:subject>
   <lr:hierarchicalSubject><r:Bag>
    <r:li>darktable|format|jpg</r:li><r:li>Things|old</r:li>
   </r:Bag></lr:hierarchicalSubject>
  </r:Description>
 </r:RDF>
</x:xmpmeta>
<?xpacket end="w"?>""".encode()


def without_keywords(data):
    tree = etree.fromstring(data, etree.XMLParser(remove_blank_text=True)).getroottree()
    etree.strip_elements(tree, "{*}subject", "{*}hierarchicalSubject", "{*}TagsList")
    return etree.tostring(tree, method="c14n")


def test_merging_keeps_all_that_is_not_ours():
    new = merged(DARKTABLE, Details(["mine"]), dropped={"old"})
    assert without_keywords(new) == without_keywords(DARKTABLE)
    packet, tags = Packet(new), ["mine", "theirs", "also theirs"]
    assert packet.values("dc:subject") == packet.values("digiKam:TagsList") == tags
    assert packet.values("lr:hierarchicalSubject") == [*tags, "darktable|format|jpg"]


def test_paths_survive_and_a_slash_splits_no_tag():
    details = Details(["Paris", "AC/DC", "France"])
    details.add_path(["Places", "France", "Paris"])
    packet = Packet(new := merged(EMPTY, details))
    assert packet.values("dc:subject") == ["Paris", "AC/DC", "France"]
    assert packet.values("lr:hierarchicalSubject") == ["Places|France|Paris", "AC/DC"]
    assert packet.values("digiKam:TagsList") == ["Places/France/Paris", "AC／DC"]
    back = read_sidecar(new)
    assert (back.keywords, back.paths) == (details.tags, [["Places", "France", "Paris"]])


def test_a_new_spelling_replaces_the_old():
    assert Packet(merged(xmp("new york"), Details(["New York"]))).values("dc:subject") == [
        "New York"
    ]


@pytest.mark.parametrize(
    "old", [b"<x:xmpmeta", b"<html/>", b'<!DOCTYPE a [<!ENTITY e "x">]>' + xmp()]
)
def test_what_is_not_xmp_is_refused(old):
    with pytest.raises(BadInput):
        merged(old, Details(["a"]))


@given(st.lists(st.text(st.characters(exclude_characters=";；,"), max_size=8), max_size=5))
def test_tags_come_back_in_order_and_a_second_merge_changes_nothing(texts):
    tags = unique(["rock & roll", "<b>", *texts])
    new = merged(EMPTY, Details(tags))
    assert list(map(identity, read_sidecar(new).keywords)) == list(map(identity, tags))
    assert merged(new, Details(tags)) is new
