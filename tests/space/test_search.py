from dataclasses import replace

import numpy as np
import pytest

from tagahead.errors import BadInput
from tagahead.pack import Pack
from tagahead.space.index import PhotoIndex
from tagahead.space.search import SHORTLIST, Searcher


def found(world, pack, text, lists, count):
    search = Searcher(pack).parse(text, world.embed)
    return [lists[row] for row in search.rank(PhotoIndex(world.photos(lists)), count)[0]]


@pytest.fixture
def pack(world):
    return world.pack(world.corpus([*world.lists(240), ["okapi", "tree"]]))


def test_examples_overrule_a_misleading_word_and_need_no_model(world, pack):
    assert all(
        "formula" in things for things in found(world, pack, "Formula", world.lists(200), 20)
    )
    assert world.embedded == []


@pytest.mark.parametrize("word", ["okapi", "lighthouse"])
def test_a_word_with_one_example_or_none_is_found_by_its_meaning(world, pack, word):
    lists = world.lists(200) + [[word, "snow"]] * 4
    assert found(world, pack, word, lists, 4) == lists[-4:]


@pytest.mark.parametrize("text", ["formula, polar bear", "a polar bear in the formula"])
def test_several_words_must_all_fit(world, pack, text):
    both = ["formula", "polar bear"]
    lists = [["formula", "sky"]] * 20 + [["polar bear", "sky"]] * 20 + [both] * 3
    assert found(world, pack, text, lists, 3) == lists[-3:]
    assert sorted(Searcher(pack).parse(text, world.embed).tags) == both


def test_a_tag_that_is_ruled_out_is_not_searched_for(world, pack):
    assert Searcher(pack).parse("beach without a dog", world.embed).tags == []


def test_a_batch_embeds_each_new_text_once(world, pack):
    searches = Searcher(pack).parse_all(["lighthouse", "dog", "left, lighthouse", ","], world.embed)
    assert len(searches) == 4
    assert world.embedded == [[",", "left", "lighthouse"]]
    with pytest.raises(BadInput, match="needs a word"):
        Searcher(pack).parse(" ", world.embed)


def test_a_pack_of_tags_alone_searches_by_meaning(world):
    bare = Pack({"vocabulary": world.corpus(world.lists(9)).vocabulary.to_arrays()})
    assert all("dog" in things for things in found(world, bare, "dog", world.lists(100), 10))
    assert Searcher(bare).parse("dog", world.embed).trust is None


def test_trust_is_low_for_a_tag_that_the_pixels_do_not_show(world):
    lists = world.lists(900)
    tagged = [things + ["russia"] * (at % 30 == 0) for at, things in enumerate(lists)]
    searcher = Searcher(world.pack(world.corpus(tagged, world.photos(lists))))
    dog, russia, both = searcher.parse_all(["dog", "russia", "dog, russia"], world.embed)
    assert dog.trust > 0.9 > 0.2 > russia.trust == both.trust
    assert dog.note.startswith("High trust")
    assert both.note.startswith("Low trust: “russia” was learned from 30 tagged photos")


def test_the_kernel_is_used_where_no_direction_finds_a_tag(world, pack):
    def scenes(count):
        return [["left"], ["right"], ["left", "right"], ["left", "right", "sky"], ["sky"]] * count

    assert "words" not in pack.part("search")
    world.looks["right"] = -world.looks["left"]
    world.looks["left"], world.looks["right"] = 3 * world.looks["left"], 3 * world.looks["right"]
    tagged = [["lopsided" if things in (["left"], ["right"]) else "even"] for things in scenes(40)]
    corpus = world.corpus(tagged, world.photos(scenes(40)))
    lists = [["left"], ["right"], ["sky"], ["left", "right"]] * 10
    assert (
        sorted(found(world, world.pack(corpus), "lopsided", lists, 20))
        == [["left"]] * 10 + [["right"]] * 10
    )

    search = Searcher(world.pack(corpus)).parse("lopsided", world.embed)
    index = PhotoIndex(world.photos(scenes(SHORTLIST // 4)))
    rows, scores = search.rank(index, 10_000)
    assert sorted(rows) == list(range(len(index)))
    assert (np.diff(scores) <= 0).all()
    assert search.rank(index, 7)[0].tolist() == rows[:7].tolist()
    assert not len(search.rank(index, 5, among=rows[:0])[0])


def test_a_public_pack_learns_no_tag_from_a_few_photos(world):
    corpus = replace(world.corpus([*world.lists(100), ["okapi"], ["okapi", "sky"]]), public=True)
    assert Searcher(world.pack(corpus)).parse("okapi", world.embed).tags == []


def test_examples_count_even_for_a_word_too_rare_for_the_vocabulary(world):
    others = [things for things in world.lists(200) if "formula" not in things]
    pack = world.pack(world.corpus(others + [["formula", "sky"]] * 3, min_owners=3))
    assert "formula" not in pack.vocabulary.index
    lists = others + [["formula", "tree"]] * 3
    assert found(world, pack, "Formula", lists, 3) == lists[-3:]
