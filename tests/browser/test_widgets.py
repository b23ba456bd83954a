import pytest

TAGS = ["New York", "St. John's", "東京", "gold"]
WIDGETS = {
    "tagify": ".tagify",
    "tom-select": ".ts-control",
    "selectize": ".selectize-input",
    "select2": ".select2-selection",
    "ooui": ".oo-ui-tagMultiselectWidget-handle",
    "react-select": "[class*=-control]",
}


def overlap(one, other):
    return all(
        one[at] < other[at] + other[size] and other[at] < one[at] + one[size]
        for at, size in [("x", "width"), ("y", "height")]
    )


@pytest.mark.parametrize("widget", WIDGETS)
def test_tags_arrive_exactly_in_the_real_widget(visit, page, person, widget):
    panel = visit(f"widgets.html?{widget}", WIDGETS[widget])
    panel.saw_pixels()
    for tag in TAGS[:3]:
        panel.pick(tag)

    page.keyboard.type("gold")
    theirs = page.locator(":not(option)", has_text="golden hour").locator("visible=true").last
    theirs.wait_for()
    covered = [theirs.bounding_box(), page.locator(WIDGETS[widget]).bounding_box()]
    ours = panel.element.as_element()
    panel.until(lambda: not any(overlap(ours.bounding_box(), box) for box in covered))
    panel.pick("gold", typing="")
    assert page.evaluate("saved()") == TAGS
    assert panel.texts(".ta-count") == ["4 tags"]

    panel.pick("golden hour")
    assert sorted(page.evaluate("saved()")) == sorted([*TAGS, "golden hour"])
    panel.press("Undo")
    panel.says(".ta-spoken", "Undone")
    panel.until(lambda: page.evaluate("saved()") == TAGS)
    person.has_taught(*TAGS)

    page.keyboard.type("by hand")
    if widget not in ("tagify", "ooui"):
        page.locator(".create, [role=option]", has_text="by hand").first.wait_for()
    panel.option("by hand")
    page.keyboard.press("Enter")
    panel.says(".ta-count", "5 tags")
    [by_hand] = set(page.evaluate("saved()")) - set(TAGS)  # The widget's Enter may complete it.
    person.has_taught(*TAGS, by_hand)
    panel.until(lambda: len(panel.rows()) >= 5)
    panel.element.evaluate("panel => panel.querySelector('.ta-spoken').replaceChildren()")
    panel.press("Add top 5")
    panel.says(".ta-spoken", "Added")
    top = panel.texts(".ta-spoken")[0].removeprefix("Added ").split(", ")
    assert sorted(page.evaluate("saved()")) == sorted([*TAGS, by_hand, *top])


def test_letters_typed_while_a_tag_goes_in_are_kept(visit, page):
    panel = visit("widgets.html?tom-select", ".ts-control")
    first = panel.saw_pixels()[0]
    page.keyboard.press("Alt+ArrowDown")
    page.keyboard.press("Enter")
    page.keyboard.type("lak")
    panel.until(lambda: page.evaluate("saved()") == [first])
    panel.until(lambda: page.input_value(".ts-control input") == "lak")
