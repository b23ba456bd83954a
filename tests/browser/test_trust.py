"""What the extension keeps from pages, and what it survives. Every page here counts as public."""

from dataclasses import replace

from tests.browser.chromium import Panel, serious_findings

FORM = '<img src="/photos/china.jpg" alt=""><input name="tags" class="wide">'


def test_pairing_and_turning_on_from_the_popup(browser, website, shared_server, page, person):
    browser.consent("http://127.0.0.1/*")
    browser.options.evaluate("chrome.storage.local.clear()")
    page.goto(shared_server.url.replace("127.0.0.1", "localhost"))
    page.get_by_text("Drop a photo here").wait_for()
    browser.click_button(page)
    popup = browser.popup(page)
    popup.get_by_role("button", name="Pair").click()
    popup.get_by_text(f"Paired with localhost:{shared_server.port} as").wait_for()
    assert serious_findings(popup) == []

    page.goto(f"{website.url}/pages/mastodon.html")
    page.click("textarea")
    browser.click_button(page)
    popup = browser.popup(page)
    assert page.locator("tagahead-panel").count() == 0
    popup.get_by_role("button", name="Turn on for this site").click()
    Panel(page).saw_pixels()
    popup.get_by_role("button", name="Turn off").click()
    page.wait_for_selector("tagahead-panel", state="detached")
    granted = "async () => !(await chrome.permissions.getAll()).origins.join().includes('127.0')"
    browser.options.wait_for_function(granted)


def test_pairing_by_hand_refuses_a_wrong_token(browser, shared_server, person):
    options = browser.options
    options.get_by_text(f"as {person.name}").wait_for()
    options.get_by_label("Token").fill("wrong")
    options.get_by_role("button", name="Pair", exact=True).click()
    assert "token" in options.get_by_role("alert").inner_text()
    options.get_by_label("Token").fill(shared_server.token_for("ada"))
    options.get_by_role("button", name="Pair", exact=True).click()
    options.get_by_text("as ada").wait_for()
    assert serious_findings(options) == []


def test_nothing_is_read_until_a_tag_field_has_focus(visit, page, person):
    others = ['name="title"', 'type="password" name="tags"', 'placeholder="Search by keyword"']
    visit("".join(f"<input {other}>" for other in others) + FORM)
    for at in range(len(others)):
        page.locator("input").nth(at).click()
        page.keyboard.type("secret, ")
    assert page.locator("tagahead-panel").count() == 0
    assert person.photos() == []

    page.click(".wide")
    panel = Panel(page)
    assert "secret" not in panel.saw_pixels()
    assert len(person.photos()) == 1
    assert person.tags() == []


def test_the_page_learns_nothing_and_teaches_nothing(visit, shared_server, page, person):
    visit(FORM, "input").pick("aunt Philippa")
    panel = visit(FORM, "input")
    page.keyboard.type("aunt")
    panel.option("aunt Philippa")
    seen = page.evaluate(
        """async (server) => {
          const input = document.querySelector("input");
          for (const key of ["ArrowDown", "Enter"]) {
            input.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
          }
          document.execCommand("insertText", false, ", planted, ");
          const options = {mode: "no-cors", signal: AbortSignal.timeout(1000)};
          return [
            document.querySelector("tagahead-panel").shadowRoot,
            window.find("Philippa", false, false, true),
            await fetch(`${server}/healthz`, options).then(() => true, () => false),
            document.documentElement.outerHTML + input.value + JSON.stringify(localStorage),
          ];
        }""",
        shared_server.url,
    )
    assert seen[:3] == [None, False, False]
    assert "Philippa" not in seen[3]
    assert person.token not in seen[3]
    page.click("input")
    page.keyboard.press("End")
    page.keyboard.type("last, ")
    person.has_taught("aunt Philippa", "last")


def test_a_photo_elsewhere_is_fetched_only_once_allowed(visit, browser, page, person, elsewhere):
    panel = visit(FORM.replace("/photos", f"{elsewhere.url}/photos"), "input")
    panel.says(".ta-notice", "Allow that from tagahead's toolbar button")
    assert person.photos() == []
    browser.popup(page).get_by_text("Allow photos from").click()
    assert panel.saw_pixels()


def test_it_survives_the_service_workers_sleep(visit, browser, page, person):
    panel = visit(FORM, "input")
    panel.saw_pixels()
    panel.pick("before")
    debugger = browser.context.new_cdp_session(browser.options)
    states = []
    debugger.on(
        "ServiceWorker.workerVersionUpdated",
        lambda event: states.extend(version["runningStatus"] for version in event["versions"]),
    )
    debugger.send("ServiceWorker.enable")
    debugger.send("ServiceWorker.stopAllWorkers")
    panel.until(lambda: "stopped" in states)
    debugger.detach()
    panel.pick("after")
    assert panel.saw_pixels()
    person.has_taught("before", "after")
    assert len(person.photos()) == 1


def test_it_survives_a_restart_of_the_server(visit, shared_server, page, person):
    panel = visit(FORM, "input")
    panel.saw_pixels()
    panel.pick("Quokka Bay")
    person.has_taught("Quokka Bay")
    shared_server.stop()
    try:
        panel.says(".ta-empty", "tagahead serve")
        page.keyboard.type("while off, ")
    finally:
        shared_server.start()
    assert panel.saw_pixels()
    person.has_taught("Quokka Bay", "while off")

    panel = visit(FORM.replace("china", "flower"), "input")
    panel.pick("Quokka Bay", typing="quok")
    assert page.input_value("input") == "Quokka Bay, "


def test_the_panel_says_when_the_pairing_is_wrong_or_missing(visit, browser, shared_server):
    panel = visit(FORM, "input")
    browser.pair(shared_server.url, "wrong")
    panel.says(".ta-empty", "doesn't know this token")
    browser.options.evaluate("chrome.storage.local.remove('pairing')")
    panel.says(".ta-empty", "Not paired yet")


def test_pairing_as_someone_else_sends_the_photo_again(visit, browser, shared_server, person):
    panel = visit(FORM, "input")
    panel.saw_pixels()
    other = replace(person, name="someone else", token=shared_server.token_for("someone else"))
    browser.pair(shared_server.url, other.token)
    panel.until(other.photos)
    panel.pick("theirs")
    other.has_taught("theirs")
    assert person.tags() == []
