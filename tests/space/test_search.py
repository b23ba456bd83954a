from dataclasses import replace

import numpy as np
import pytest

from tagahead import wordvectors
from tagahead.arrays import unit
from tagahead.errors import BadInput
from tagahead.pack import Pack
from tagahead.space import learning, refiner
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
    search = Searcher(pack).parse("beach without a dog", world.embed)
    assert search.tags == []
    assert "often overlooks" in search.note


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


def test_a_photo_near_every_word_does_not_lead_every_search(world):
    lists = world.lists(60)
    tags = [[f"{thing} {at}"] for thing in world.THINGS for at in "abcdefghij"]
    corpus = world.corpus(tags, world.photos(world.lists(len(tags))))
    wordy = 0.8 * world.looks["left"]
    pack = Pack(
        {
            "vocabulary": corpus.vocabulary.to_arrays(),
            "words": wordvectors.encode(unit(corpus.word_vectors + wordy)),
        }
    )
    photos = world.photos([*lists, ["left"]])
    search = Searcher(pack).parse("dog", lambda texts: unit(world.words(texts) + wordy))
    assert (photos @ unit(world.words(["dog"])[0] + wordy)).argmax() == len(lists)
    assert all("dog" in lists[row] for row in search.rank(PhotoIndex(photos), 5)[0])


@pytest.fixture
def choosy(world, monkeypatch):
    """A pack with a tag that no direction finds, and one that has too few owners."""
    monkeypatch.setattr(refiner, "STEPS", 500)
    monkeypatch.setattr(learning, "FEWEST_TO_TEACH", 500)
    looks = world.looks
    looks |= {"right": -looks["left"], "up": looks["lighthouse"], "down": -looks["lighthouse"]}
    corners = [["left", "up"], ["right", "down"], ["left", "down"], ["right", "up"]]
    lists = [things + corners[at % 4] for at, things in enumerate(world.lists(400))]
    tagged = [things[:2] + ["diagonal"] * (things[2:] in corners[:2]) for things in lists]
    lists += [["okapi"]] * 4
    tagged += [["formula one"]] * 4
    return world.pack(world.corpus(tagged, world.photos(lists), min_owners=3))


def test_the_network_scores_by_chance_so_that_several_words_must_all_fit(world, choosy, tmp_path):
    choosy.save(tmp_path / "pack")
    pack = Pack.load(tmp_path / "pack")
    assert "refiner.mean" in pack.part("search")
    wanted = [["dog", "sky", "left", "up"], ["dog", "boat", "right", "down"]] * 2
    lists = [["dog", "sky", "left", "down"], ["boat", "sky", "left", "up"]] * 10 + wanted
    assert sorted(found(world, pack, "dog, diagonal", lists, 4)) == sorted(wanted)
    search = Searcher(pack).parse("dog", world.embed)
    scores = search.rank(PhotoIndex(world.photos(lists)), len(lists))[1]
    assert scores[13] > 1 > scores[14]


def test_a_rare_tag_is_refined_on_the_prototypes_of_the_others(world, choosy):
    part, picture = choosy.part("search"), choosy.part("picture")
    assert "formula one" not in choosy.vocabulary.tags
    assert np.array_equal(part["rare.steps"], picture["steps"])
    assert Searcher(choosy).parse("formula one", world.embed).refine
    lists = [*world.lists(50), ["okapi"], ["okapi", "sky"]]
    assert sorted(found(world, choosy, "formula one", lists, 2)) == lists[-2:]


def test_lessons_keep_every_tagged_photo_and_stand_for_all_the_others():
    random = np.random.default_rng(0)
    evidence = random.normal(size=(2, 1000, 60)).astype(np.float32)
    relevant = np.zeros((1000, 60), bool)
    relevant[:4, :50] = True
    rows = refiner.lessons(evidence, relevant, random)
    tagged = rows[:, -2] == 1
    assert sorted(rows[tagged, 1]) == sorted(evidence[1][relevant])
    assert len(rows) < 50 * 1000 / 5
    assert rows[~tagged, -1].sum() / rows[tagged, -1].sum() == pytest.approx(996 / 4, rel=0.1)
