"""A tag stays the same tag, by the server's rule, through every way that a site writes it."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tagahead.tags import identity
from tests.browser import tools

WORD = st.text("abzAÉéñß019東京猫שלוםकि'.&-/", min_size=1, max_size=6)
TAG = st.builds(str.join, st.sampled_from([" ", ", ", '" ', "; "]), st.lists(WORD, max_size=2))
LETTERED = st.builds("x{}y".format, TAG).filter(lambda tag: "." not in identity(tag))


@pytest.fixture(scope="module")
def tab(browser):
    with browser.context.new_page() as opened:
        for name, module in [("spelling", "content/spelling.ts"), ("tags", "tags.ts")]:
            script = tools.bundle(f"../../extension/src/{module}", name)
            opened.add_script_tag(content=script.decode())
        yield opened


@pytest.mark.parametrize("syntax", ["commas", "semicolons", "quotes", "hashtags"])
@settings(max_examples=40)
@given(tags=st.lists(LETTERED, max_size=4))
def test_tags_survive_being_written_into_one_text(tab, syntax, tags):
    read, recognised = tab.evaluate(
        """([given, syntax]) => {
          const {write, separator} = spelling.SYNTAXES[syntax];
          const read = spelling.tokens(given.map(write).join(separator), syntax).map((t) => t.tag);
          return [read, read.every((tag, at) => tags.same(tag, given[at]))];
        }""",
        [tags, syntax],
    )
    assert list(map(identity, read)) == list(map(identity, tags))
    assert recognised


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Golden Gate", "#goldengate"),
        ("Café", "cafe\u0301"),
        ("año", "ano"),
        ("C++", "C#"),
        ("C#", "C"),
        ("f1.8", "f18"),
        ("Straße", "STRASSE"),
        ("gold", "golden hour"),
    ],
)
def test_the_panel_and_the_server_agree_on_what_is_one_tag(tab, one, other):
    is_same = tab.evaluate("(pair) => tags.same(...pair)", [one, other])
    assert is_same == (identity(one) == identity(other))
