import json
import shutil
from uuid import uuid4

import pytest
from selenium import webdriver
from selenium.webdriver import Keys
from selenium.webdriver.common.by import By

from tagahead_server import built
from tests.browser.conftest import Person
from tests.browser.website import PHOTOS
from tests.live import until

ADDRESS = str(uuid4())


@pytest.fixture
def firefox():
    program = shutil.which("firefox") or shutil.which("firefox-esr")
    driver = shutil.which("geckodriver")
    if not (program and driver):
        pytest.skip("needs Firefox and geckodriver on the PATH")
    options = webdriver.FirefoxOptions()
    options.binary_location = program
    options.add_argument("-headless")
    options.set_preference("extensions.webextOptionalPermissionPrompts", False)
    addresses = json.dumps({"tagahead@tagahead": ADDRESS})
    options.set_preference("extensions.webextensions.uuids", addresses)
    service = webdriver.FirefoxService(driver, service_args=["--allow-system-access"])
    with webdriver.Firefox(options, service) as running:
        running.set_window_size(1280, 900)
        running.implicitly_wait(30)
        running.install_addon(str(built.folder("firefox")), temporary=True)
        yield running


def test_the_main_flow_in_firefox(firefox, shared_server, website):
    person = Person(shared_server, "fox", shared_server.token_for("fox"))
    firefox.get(f"moz-extension://{ADDRESS}/options.html")
    address, token = firefox.find_elements(By.TAG_NAME, "input")
    address.clear()
    address.send_keys(shared_server.url.replace("127.0.0.1", "localhost"))
    token.send_keys(person.token, Keys.ENTER)
    firefox.find_element(By.CSS_SELECTOR, ".state.good")
    firefox.execute_script(
        """const [origin] = arguments;
        document.querySelector("h1").onclick = () => {
          chrome.storage.local.set({sites: {[origin]: {}}});
          chrome.permissions.request({origins: ["http://127.0.0.1/*"]});
        };""",
        website.url,
    )
    firefox.find_element(By.TAG_NAME, "h1").click()
    until(lambda: firefox.execute_script("return chrome.scripting.getRegisteredContentScripts()"))

    firefox.get(f"{website.url}/pages/widgets.html?tom-select")
    firefox.find_element(By.CSS_SELECTOR, ".ts-control").click()
    field = firefox.switch_to.active_element
    root = firefox.find_element(By.TAG_NAME, "tagahead-panel").shadow_root
    root.find_element(By.CSS_SELECTOR, "[role=option][aria-label*=picture] .ta-tag")
    panel = root.find_element(By.CSS_SELECTOR, ".ta-panel:not([data-busy])")
    assert panel.size["width"] == 360

    row = root.find_element(By.CSS_SELECTOR, "[role=option] .ta-tag")
    expected = [row.get_attribute("data-text")]
    assert not firefox.execute_script("return find(arguments[0], false, false, true)", expected[0])
    row.click()
    for tag in ["New York", "St. John's", "東京", "gold"]:
        root.find_element(By.CSS_SELECTOR, f'.ta-spoken [data-text="Added {expected[-1]}"]')
        field.send_keys(tag)
        root.find_element(By.CSS_SELECTOR, f'.ta-tag[data-text="{tag}"]').click()
        expected.append(tag)
    person.has_taught(*expected)
    assert firefox.execute_script("return saved()") == expected

    firefox.get(f"{website.url}/pages/uploads.html")
    firefox.find_element(By.TAG_NAME, "input").send_keys(str(PHOTOS / "flower.jpg"))
    field = firefox.find_element(By.NAME, "tags[]")
    field.click()
    root = firefox.find_element(By.TAG_NAME, "tagahead-panel").shadow_root
    root.find_element(By.CSS_SELECTOR, "[role=option][aria-label*=flower]")
    field.send_keys("by hand, longexpos")
    root.find_element(By.CSS_SELECTOR, '.ta-typed [data-text="longexpos"]')
    first = root.find_element(By.CSS_SELECTOR, ".ta-tag").get_attribute("data-text")
    assert first.startswith("long exposure")
    field.send_keys(Keys.DOWN, Keys.ENTER)
    person.has_taught(*expected, "by hand", first)
    assert field.get_property("value") == f"by hand, {first}, "
