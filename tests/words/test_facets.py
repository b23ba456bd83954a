import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagahead.encoder.words import embed_words
from tagahead.words.facets import GROUPS, Facet, classify

EXAMPLES = {
    Facet.ABSTRACT_CONCEPT: "happiness",
    Facet.GENERIC_ACTIVITY: "hiking",
    Facet.GENERIC_EVENT: "wedding",
    Facet.GENERIC_LOCATION: "valley",
    Facet.GENERIC_OBJECT_CLASS: "beagle",
    Facet.GENERIC_OBJECT_INSTANCE: "dog",
    Facet.GENERIC_TIME: "morning",
    Facet.RELATED_CONCEPT: "government",
    Facet.SPECIFIC_EVENT_INSTANCE: "Olympics 2012",
    Facet.SPECIFIC_LOCATION: "Westminster",
    Facet.SPECIFIC_EVENT_CLASS: "Halloween",
    Facet.SPECIFIC_OBJECT_CLASS: "Ferrari",
    Facet.SPECIFIC_OBJECT_INSTANCE: "Mona Lisa",
    Facet.SPECIFIC_TIME: "16th century",
    Facet.TOPIC: "architecture",
    Facet.ADJECTIVE: "ornate",
}


def groups(tags, vectors=None):
    return [facet.group for facet in classify(tags, vectors)]


def test_each_of_the_sixteen_facets_has_its_words():
    assert classify(list(EXAMPLES.values())) == list(EXAMPLES) == list(Facet)
    assert {facet.group for facet in Facet} == set(GROUPS)


@pytest.mark.parametrize(
    ("tag", "group"),
    [
        ("2019", "when"),
        ("summer 2012", "when"),
        ("Zorblat wedding", "activity"),
        ("River Zorblat", "where"),
        ("Zorblat Castle", "where"),
        ("Red Barn", "what"),
        ("purplebicycle", "what"),
        ("hiddenvalley", "where"),
    ],
)
def test_a_new_tag_is_judged_by_its_form(tag, group):
    assert groups([tag]) == [group]
    assert groups([tag], np.zeros((1, 768), np.float32)) == [group]


def test_a_new_tag_is_judged_by_its_vector(settings):
    tags = ["Ystradgynlais", "Eichhörnchen", "wingfoiling", "heartbrokenness"]
    assert groups(tags, embed_words(settings, tags)) == ["where", "what", "activity", "mood"]


@given(st.lists(st.text(max_size=40), max_size=5))
def test_every_tag_gets_a_facet(tags):
    assert [type(facet) for facet in classify(tags)] == [Facet] * len(tags)
