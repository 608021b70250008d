"""index.html, in headless Chromium."""

import json
import shutil
from pathlib import Path

from pages import Browser
from PIL import Image
from selenium.webdriver import Keys
from support import GO, RACE, User, case, command, sample, wait_ms

MARKUP = "</script></pre><img src=x onerror=alert(1)><b id='mine'><!--&amp;\""
# It turns red on the 31st frame of a test, and then raises an error.
REDDENS = """local frames, update, draw = 0, love.update, love.draw
function love.update(dt)
  frames = frames + (is_counting and 1 or 0)
  if frames == 32 then error("it went <b>wrong</b>") end
  update(dt)
end
function love.draw() love.graphics.clear(frames > 30 and 1 or 0, 0, 0.5) end
"""


def test_a_failure_can_be_seen(user: User, browser: Browser, tmp_path: Path) -> None:
    checks = [{"series": "s", "always_between": [0, 3]}]
    addon = user.probe(
        case("fine", tags=["smoke"]),
        case("too_fast", GO, sample("car[0].speed", 3), env=RACE, checks=checks, graphics=True, tags=["smoke"]),
        case(MARKUP, command("probe.print", MARKUP), checks=[{"value": "race.cars", "is": MARKUP}], tags=[MARKUP]),
        case("crashes", command("probe.now", "abort")),
    )
    result = user.run(addon)
    # With nothing beside it.
    browser.open(Path(shutil.copy(result.folder / "index.html", tmp_path)))
    assert browser.texts(".id") == ["probe/too_fast", f"probe/{MARKUP}", "probe/crashes", "probe/fine"]
    assert browser.texts("td")[:2] == ["series s", "always between 0 and 3"]
    assert browser.texts("svg .limit") == ["always at least 0", "always at most 3"]
    assert browser.one("img[alt='last frame']").get_property("naturalWidth") == 640
    assert "[test] race.start" in browser.texts("li pre")[0]

    backgrounds = []
    for scheme in ("light", "dark"):
        browser.execute_cdp_cmd(
            "Emulation.setEmulatedMedia", {"features": [{"name": "prefers-color-scheme", "value": scheme}]}
        )
        backgrounds.append(browser.execute_script("return getComputedStyle(document.body).backgroundColor"))
    assert backgrounds == ["rgb(255, 255, 255)", "rgb(15, 19, 24)"]

    browser.press("j")
    assert any(MARKUP in log for log in browser.texts("li pre")) and not browser.texts("#mine")
    again = user.shell(browser.texts(".command")[0] + " --json")
    assert [test["id"] for test in json.loads(again.stdout)["tests"]] == [MARKUP]
    browser.press("j")
    assert "Stack" in browser.texts("h3")

    browser.one("option[value=smoke]").click()
    assert browser.texts(".id") == ["probe/too_fast", "probe/fine"]
    browser.click_on("pass 1")
    assert browser.texts(".id") == ["probe/fine"]


def test_one_failure_among_5000_is_found_stepped_through_and_linked_to(
    user: User, browser: Browser, tmp_path: Path
) -> None:
    steps = command("console", "is_counting = true"), {"wait": {"frames": 31}}, {"wait": {"frames": 5}}
    result = user.run(user.love_mod(REDDENS, case("fine"), case("the needle", *steps)))
    report = result.report
    fine, needle = report["tests"]
    report["tests"] = [{**fine, "id": f"t{n}", "order": n} for n in range(4999)] + [{**needle, "order": 4999}]
    (result.folder / "report.json").write_text(json.dumps(report))
    assert user.call("merge", result.folder, "--out", "merged").code == 1

    def red() -> int:
        script = """const pen = new OffscreenCanvas(1, 1).getContext("2d"), [image, done] = arguments;
        image.decode().then(() => { pen.drawImage(image, 0, 0); done(pen.getImageData(0, 0, 1, 1).data[0]); })"""
        return round(browser.execute_async_script(script, browser.one(".moment img")) / 255)

    browser.open(user.work / "merged/index.html")
    browser.press("/", "t4321")
    assert browser.texts(".id") == ["s/t4321"]
    browser.one("input[type=search]").clear()
    browser.press("/", "went WRONG", Keys.ENTER)
    assert browser.texts(".id") == ["s/the needle"] and "it went <b>wrong</b>" in browser.texts(".reason")[0]
    assert 'error("it went <b>wrong</b>")' in browser.texts(".source mark")[1]
    while "After: Wait 31" not in browser.texts(".stop")[0]:
        assert browser.one(".scrubber").get_property("value") != "0"
        browser.press(Keys.LEFT)
    assert red() == 1
    browser.press(Keys.LEFT)
    stop = browser.texts(".stop")
    assert red() == 0
    browser.click_on("Copy link")

    link = "#" + browser.current_url.split("#")[1]
    browser.open(Path(shutil.copy(user.work / "merged/index.html", tmp_path)), link)
    assert browser.texts(".stop") == stop and browser.texts("h2") == ["fail s/the needle"] and red() == 0


def test_pictures_are_compared_by_keyboard_and_on_a_phone(user: User, browser: Browser) -> None:
    looks = case(
        "looks " + "long" * 40, wait_ms(100), {"capture": "c"}, checks=[{"frame": "c", "matches": "c.png"}]
    )
    mod = user.love_mod(REDDENS, looks)
    user.run(mod, "--update-frames").passed()
    with Image.open(mod / "tests/c.png") as golden:
        size = golden.size
    Image.new("RGB", size, "green").save(mod / "tests/c.png")
    page = user.run(mod).folder / "index.html"

    browser.open(page)
    assert browser.texts(".comparison figcaption") == ["c (expected)", "c", "c (difference)"]
    browser.one(".comparison .picture").send_keys(Keys.ENTER)
    browser.press(Keys.RIGHT)
    shown = browser.one("dialog img")
    assert (shown.get_attribute("alt"), shown.size["width"]) == ("c", size[0])
    browser.press(Keys.ESCAPE)
    browser.click_on("Slider")
    browser.one(".slider input").send_keys(Keys.HOME)
    assert "100%" in browser.one(".slider img:last-child").value_of_css_property("clip-path")

    browser.become_a_phone()
    browser.open(page)
    assert browser.texts(".id") and not browser.texts("h2")
    browser.click_on("looks")
    assert browser.texts("h2") and not browser.texts(".id")
    widths = "return [document.documentElement, document.querySelector('article')].map(e => e.scrollWidth)"
    assert max(browser.execute_script(widths)) <= 360
    browser.click_on("All tests")
    assert browser.texts(".id")


def test_a_server_test_is_drawn_and_shows_its_warnings_and_coverage(user: User, browser: Browser) -> None:
    mod = user.mod("core.log('error', 'mind <i>this</i>')\nif false then\n  print(1)\nend\n")
    test = 'modproof.test("digs", function(t)\nt.set("node[1,0,0]", "default:stone")\nt.step({dig = "1,0,0"})\n'
    user.files({"m/tests/b.test.lua": test + "t.equal(1, 2)\nend)"})
    browser.open(user.run(mod, "--coverage").folder / "index.html")
    assert browser.texts(".source mark") == ["4t.equal(1, 2)\n"] and "air at 1,0,0" in browser.texts(".legend")
    assert "Warnings" in browser.texts("h3") and any("mind <i>this</i>" in text for text in browser.texts("pre"))
    browser.press(Keys.LEFT, Keys.LEFT)
    assert "default:stone at 1,0,0" in browser.texts(".legend")
    browser.click_on("Coverage")
    assert browser.texts(".coverage td")[::2] == ["m/init.lua", "3"]


def test_a_page_of_the_users_stays(user: User) -> None:
    (user.work / "site").mkdir()
    (user.work / "site/index.html").write_text("mine")
    user.call("run", user.addon(case("boots")), "--out", "site").passed()
    assert (user.work / "site/index.html").read_text() == "mine" and (user.work / "site/modproof.html").exists()
