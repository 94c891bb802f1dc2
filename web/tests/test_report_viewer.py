"""The report of a display: its list, its timeline and its dialog."""

import base64
import io
import re
from types import SimpleNamespace

import pytest
from PIL import Image, ImageChops
from playwright.sync_api import expect

import diorama
from browsing import NARROW, TIMEOUT_MS, WIDE, drawn, scrolls_sideways
from reports import LABELS, MARK, PYTHON, drawn_on_display, expect_step, listed, pixels, steps

MARKUP = "</script></title><b id=injected>\"'&amp;<!--index-->"
CLICK, FAILED = 2, 6
SIZES = pytest.mark.parametrize("size", [WIDE, NARROW], ids=["wide", "narrow"])


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("viewer")
    options = {"shell": "wayland", "title": MARKUP, "width": 1920, "height": 1080, "timeout_ms": TIMEOUT_MS}
    with diorama.open(PYTHON, LABELS, "turn:Next", "entry:", **options) as display:
        clicked = display.click("Next", timeout_ms=TIMEOUT_MS)
        display.wait(text="Page 2", timeout_ms=TIMEOUT_MS)
        display.type(f"\t{MARKUP}")
        display.launch("echo", args=[MARKUP], wait_for="exit")
        with pytest.raises(diorama.Error):
            display.click("Finish", timeout_ms=0)
        display.trace_export(folder / "short.html")
        display.batch([{"tool": "clipboard_set", "args": {"text": f"line {n}."}} for n in range(FAILED + 2, 201)])
        display.trace_export(folder / "long.html")
    short, long = folder / "short.html", folder / "long.html"
    return SimpleNamespace(short=short.as_uri(), long=long.as_uri(), file=long, click=(clicked.x, clicked.y))


def stage(page):
    return page.get_by_role("button", name="Enlarge the picture")


def scroll_of(part):
    return part.evaluate("(it) => [it.scrollLeft, it.scrollTop]")


def assert_click_is_marked(page, made):
    (left, top, right, bottom), scale = drawn_on_display(page, stage(page), MARK)
    assert ((left + right) / 2, (top + bottom) / 2) == pytest.approx(made.click, abs=1.5 / scale)


@pytest.mark.parametrize("scheme", ["light", "dark"])
@SIZES
def test_it_opens_on_the_failure_in_both_schemes(made, new_page, size, scheme):
    page = new_page(made.short, size, color_scheme=scheme)
    expect_step(page, FAILED)
    expect(page.locator("#failure")).to_contain_text('Did not find the text "Finish"')
    expect(page.locator("#failure")).to_be_in_viewport(ratio=1)
    expect(stage(page)).to_be_in_viewport()
    expect(page.get_by_text("need JavaScript")).to_have_count(0)
    assert listed(page)[-1] == ("click: {text: Finish, timeout_ms: 0}", "failed")
    assert not scrolls_sideways(page)
    assert (sum(drawn(page, f"report-{size['width']}-{scheme}").getpixel((2, 2))) > 384) == (scheme == "light")


def test_text_stays_text_and_nothing_is_loaded(made, new_page):
    page = new_page(made.short)
    assert page.title() == page.locator("h1").inner_text() == MARKUP
    page.get_by_role("tab", name="Output").click()
    assert page.locator("#output pre").all_inner_texts() == ["Next 0.0 on Page 1\n", MARKUP + "\n"]
    assert page.locator("#injected, #index").count() == 0
    assert page.evaluate("performance.getEntriesByType('resource').length") == 0
    assert "default-src 'none'" in page.locator("meta[http-equiv=Content-Security-Policy]").get_attribute("content")


def test_each_picture_is_embedded_once(made):
    embedded = re.findall(r"data:image/png;base64,([^\"]+)", made.file.read_text())
    assert len(set(embedded)) == len(embedded) >= 3


def test_a_narrow_window_has_one_column_and_a_wide_one_has_the_list_beside_the_step(made, new_page):
    def boxes(size):
        page = new_page(made.short, size)
        return [page.locator(part).bounding_box() for part in ["#list", "#stage", "#details"]]

    narrow = boxes(NARROW)
    assert all(box["width"] > 360 for box in narrow)
    assert all(above["y"] + above["height"] <= below["y"] + 1 for above, below in [narrow[:2], narrow[1:]])
    list_box, picture, _ = boxes(WIDE)
    assert list_box["x"] + list_box["width"] < picture["x"]


@SIZES
def test_a_click_is_marked_before_and_not_after(made, new_page, size):
    page = new_page(made.short, size)
    steps(page).nth(CLICK - 1).click()
    expect_step(page, CLICK)
    assert_click_is_marked(page, made)
    before = stage(page).locator("img").get_attribute("src")
    page.get_by_role("button", name="After", exact=True).click()
    assert drawn_on_display(page, stage(page), MARK)[0] is None
    assert stage(page).locator("img").get_attribute("src") != before


def test_the_picture_shows_the_window_at_real_size_and_not_the_empty_screen_around_it(made, new_page):
    page = new_page(f"{made.short}#step={CLICK}", {"width": 1600, "height": 900})
    assert drawn_on_display(page, stage(page), MARK)[1] == 1
    expect(stage(page).locator(".mark")).to_be_in_viewport(ratio=1)


def test_the_timeline_plays_every_frame_with_its_step_and_pauses_on_a_marked_click(made, new_page):
    page = new_page("about:blank")
    page.clock.install(time=0)
    page.goto(made.short)
    page.clock.pause_at(3600)
    slider = page.get_by_role("slider")
    slider.press("End")
    page.get_by_role("button", name="Play").click()
    while not stage(page).locator(".mark").count():
        assert page.get_by_role("button", name="Pause").count(), "it ended without showing a click"
        page.clock.fast_forward(1000)
    page.get_by_role("button", name="Pause").click()
    page.clock.fast_forward(1000)
    expect_step(page, CLICK)
    assert_click_is_marked(page, made)

    slider.press("End")
    slider.press(" ")
    seen = [slider.get_attribute("aria-valuenow")]
    while page.get_by_role("button", name="Pause").count():
        page.clock.fast_forward(1000)
        seen.append(slider.get_attribute("aria-valuenow"))
    assert seen == [str(number + 1) for number in range(int(slider.get_attribute("aria-valuemax")))]
    expect_step(page, FAILED)


@SIZES
def test_the_timeline_is_dragged_and_keyed_and_follows_the_list(made, new_page, size):
    page = new_page(made.short, size)
    slider, dot = page.get_by_role("slider"), page.locator(".track .click").first.bounding_box()
    x, y = dot["x"] + dot["width"] / 2, dot["y"]
    slider.press("Home")
    track = slider.bounding_box()
    page.mouse.move(track["x"] + track["width"] - 1, y)
    page.mouse.down()
    expect_step(page, FAILED)
    page.mouse.move(x, y)
    page.mouse.up()
    expect_step(page, CLICK)
    assert_click_is_marked(page, made)
    slider.press("PageDown")
    expect_step(page, CLICK + 1)
    page.get_by_role("listbox").press("ArrowUp")
    expect_step(page, CLICK)
    playhead = page.locator(".playhead").bounding_box()
    assert playhead["x"] < x < playhead["x"] + playhead["width"]


def test_the_place_survives_a_reload_and_back(made, new_page):
    page = new_page(made.long)
    steps(page).nth(CLICK - 1).click()
    page.get_by_role("button", name="After", exact=True).click()
    place = page.get_by_role("slider").get_attribute("aria-valuenow")

    def assert_is_back():
        expect_step(page, CLICK)
        expect(page.get_by_role("slider")).to_have_attribute("aria-valuenow", place)
        expect(page.get_by_role("button", name="After", pressed=True)).to_be_visible()

    page.reload()
    assert_is_back()
    page.goto("about:blank")
    page.go_back()
    assert_is_back()
    page.get_by_role("link", name=f"Step {FAILED} failed").click()
    expect_step(page, FAILED)
    page.go_back()
    assert_is_back()
    page.get_by_role("tab", name="Step").press("ArrowRight")
    page.reload()
    expect(page.get_by_text("Next 0.0 on Page 1")).to_be_visible()
    page.goto(f"{made.long}#step=999&frame=x&tab=none")
    expect_step(page, FAILED)


def test_the_address_catches_up_with_a_held_key(made, new_page):
    page = new_page(f"{made.long}#step=1")
    page.get_by_role("listbox").evaluate(
        """(list) => { for (let n = 0; n < 301; n++) {
            list.dispatchEvent(new KeyboardEvent("keydown", {key: n < 199 ? "ArrowDown" : "ArrowUp"}));
        } }"""
    )
    expect(page).to_have_url(f"{made.long}#step=98")


@SIZES
def test_step_120_of_200_is_found_by_its_number_its_text_or_its_address(made, new_page, size):
    page = new_page(made.long, size)
    assert steps(page).count() == 200
    assert page.evaluate("document.documentElement.scrollHeight") < 2 * size["height"]
    stops = "[...document.querySelectorAll('*')].filter((it) => it.tabIndex >= 0 && it.checkVisibility()).length"
    assert page.evaluate(stops) < 15
    search = page.get_by_role("textbox", name="Filter the steps")
    search.fill("120")
    search.press("Enter")
    expect_step(page, 120)
    expect(page.locator("#details pre")).to_have_text("clipboard_set: line 120.")
    drawn(page, f"report-long-{size['width']}")
    page.keyboard.press("ArrowDown")
    expect_step(page, 121)
    search.fill("LINE 77")
    expect(page.get_by_role("option")).to_have_count(1)
    search.fill("nothing has this")
    expect(page.get_by_text("No step matches.")).to_be_visible()
    expect_step(new_page(f"{made.long}#step=120", size), 120)


@pytest.mark.parametrize("width", [390, 600, 1280])
def test_an_enlarged_picture_has_its_real_pixels_and_pans(made, new_page, width):
    page = new_page(made.short, {"width": width, "height": 700})
    stage(page).click()
    view = page.get_by_role("dialog").get_by_role("group", name="Picture")
    source = view.locator("img").get_attribute("src").partition(",")[2]
    frame = Image.open(io.BytesIO(base64.b64decode(source))).convert("RGB")
    assert frame.size == (1920, 1080)

    def assert_shows_real_pixels():
        (shown, _), (x, y) = pixels(page, view), scroll_of(view)
        # Without the focus ring.
        inner = (10, 10, shown.width - 10, shown.height - 10)
        wanted = frame.crop((x, y, x + shown.width, y + shown.height)).crop(inner)
        assert ImageChops.difference(shown.crop(inner), wanted).getbbox() is None
        assert len(wanted.getcolors(1 << 24)) > 1, "it should open on the window"

    assert_shows_real_pixels()
    drawn(page, f"report-enlarged-{width}")
    x, y = scroll_of(view)
    page.mouse.move(200, 400)
    page.mouse.down()
    page.mouse.move(300, 350)
    page.mouse.up()
    assert scroll_of(view) == [x - 100, y + 50]
    assert_shows_real_pixels()
    page.keyboard.press("ArrowRight")
    page.wait_for_function("([it, x]) => it.scrollLeft > x", arg=[view.element_handle(), x - 100])
    page.get_by_role("button", name="Fit").click()
    expect(view.locator("img")).to_be_in_viewport(ratio=0.99)


def test_the_dialog_has_a_caption_holds_the_page_still_and_returns_to_the_same_place(made, new_page):
    page = new_page(f"{made.short}#step={CLICK}", {"width": 390, "height": 500})
    dialog, root = page.get_by_role("dialog", name="click: {text: Next"), page.locator("html")
    root.evaluate("(it) => it.scrollTo(0, 120)")
    stage(page).focus()
    place = scroll_of(root)
    assert place[1] > 0
    page.keyboard.press("Enter")
    expect(dialog.get_by_role("heading")).to_contain_text(f"Step {CLICK} · Before, at")
    expect(dialog.locator(".mark")).to_be_in_viewport(ratio=1)
    assert root.evaluate("(it) => getComputedStyle(it).overflowY") == "hidden"
    page.mouse.move(2, 250)
    page.mouse.wheel(0, 300)
    drawn(page)
    for close in [dialog.get_by_role("button", name="Close").click, lambda: page.keyboard.press("Escape")]:
        close()
        expect(dialog).to_be_hidden()
        expect(stage(page)).to_be_focused()
        assert scroll_of(root) == place
        page.keyboard.press("Enter")
    page.mouse.click(2, 250)
    expect(dialog).to_be_hidden()


def test_the_second_half_of_a_double_click_does_not_close_the_dialog(made, new_page):
    page = new_page(made.short, NARROW)
    stage(page).dblclick()
    close = page.get_by_role("button", name="Close").bounding_box()
    for x, y in [(close["x"] + 5, close["y"] + 5), (2, 400)]:
        page.mouse.move(x, y)
        page.mouse.down(click_count=2)
        page.mouse.up(click_count=2)
        assert page.get_by_role("dialog").is_visible()
