"""Watching displays in the browser view."""

from io import BytesIO

import pytest
from PIL import Image
from playwright.sync_api import expect

import diorama
from browsing import NARROW, WIDE, drawn, scrolls_sideways
from viewing import GREEN, MARK, RED, Forwarder, Screen, eventually, open_app, start

MARKUP = "<img src=x onerror=alert(1)>"


def tile_colour(page, title):
    box = page.get_by_role("link", name=title).locator("canvas").bounding_box()
    return drawn(page).getpixel((box["x"] + box["width"] * 0.4, box["y"] + box["height"] * 0.4))


def test_tiles_are_live_and_follow_displays_as_they_open_and_close(new_page, url, log):
    page = new_page(url)
    expect(page.get_by_text("No display is open")).to_be_visible()
    expect(page.get_by_role("tab")).to_have_count(0)
    drawn(page, "view-empty")
    with open_app("events", log, id="first", title=MARKUP) as first:
        with open_app("events", log, id="second", title="Second"):
            eventually(lambda: tile_colour(page, MARKUP) == tile_colour(page, "Second") == RED)
            first.click(x=400, y=300)
            eventually(lambda: tile_colour(page, MARKUP) == GREEN)
            expect(page.get_by_role("link", name=MARKUP)).to_contain_text("click at (400, 300)")
            assert tile_colour(page, "Second") == RED
            drawn(page, "view-tiles")
        expect(page.locator("#tiles li")).to_have_count(1)
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        assert Screen(page, first).colour_at(250, 200) == GREEN
    expect(page.locator("#state")).to_contain_text("Display first has closed.")
    drawn(page, "view-closed")


@pytest.mark.parametrize(("size", "scheme"), [(WIDE, "light"), (NARROW, "dark")], ids=["wide", "narrow"])
def test_calls_are_listed_with_their_results_and_their_targets_marked(new_page, url, log, size, scheme):
    with open_app("events", log, MARKUP) as display:
        page = new_page(f"{url}#{display.id}", size, color_scheme=scheme)
        screen = Screen(page, display)
        display.click(x=300, y=250)
        with pytest.raises(diorama.Error):
            display.click("Missing", timeout_ms=0)
        display.type("Zebra99", secret=True)
        calls = page.get_by_role("option")
        expect(calls.last).to_contain_text("type a secret")
        expect(calls.nth(2)).to_contain_text(f'click at (300, 250) in w1 "{MARKUP}"passed')
        expect(calls.nth(3)).to_contain_text("failed")
        expect(calls.nth(3)).to_contain_text("click: {text: Missing, timeout_ms: 0}")
        assert "Zebra99" not in page.content()
        eventually(lambda: screen.colour_at(500, 400) == GREEN)
        x, y = screen.on_page(300, 250)
        assert not scrolls_sideways(page)
        drawn(page, f"view-calls-{scheme}")

        calls.nth(2).click()
        expect(page.locator("#past img")).to_be_visible()
        page.evaluate("scrollTo(0, 0)")
        picture = drawn(page, f"view-earlier-{scheme}")
        assert (picture.getpixel((x, y)), picture.getpixel((x + 12, y))) == (RED, MARK)
        assert (sum(picture.getpixel((2, 2))) < 200) == (scheme == "dark")
        page.keyboard.press("Escape")
        assert screen.colour_at(500, 400) == GREEN


def test_the_screen_is_the_screenshot_pixel_for_pixel_at_any_size(new_page, url, log):
    with open_app("order_gtk", log) as display:
        page = new_page(f"{url}#{display.id}")
        screen = Screen(page, display)
        display.click(label="Name")
        display.type("Ada")
        display.click("Gift wrap")
        display.display_set(width=900, height=500)

        def is_same():
            shot, box = Image.open(BytesIO(display.screenshot(cursor=True).png)), screen.canvas.bounding_box()
            area = (box["x"], box["y"], box["x"] + box["width"], box["y"] + box["height"])
            return drawn(page).crop([int(it + 0.5) for it in area]).tobytes() == shot.tobytes()

        eventually(is_same)


def test_it_works_through_another_port_and_reconnects(new_page, url, log):
    forwarder = Forwarder(url)
    with open_app("events", log) as display:
        page = new_page(f"{forwarder.url}#{display.id}")
        screen = Screen(page, display)
        forwarder.cut()
        display.click(x=300, y=250)
        eventually(lambda: screen.colour_at(500, 400) == GREEN)
        expect(page.get_by_role("option")).to_have_count(3)
        expect(page.locator("#offline")).to_be_hidden()


def test_it_says_when_the_server_is_gone_and_when_its_address_is_outdated(new_page):
    process, address = start("view", "--web")
    page = new_page(address)
    expect(page.get_by_text("No display is open")).to_be_visible()
    process.terminate()
    process.communicate()
    expect(page.get_by_role("alert")).to_contain_text("The connection to Diorama is lost")
    process, other = start("view", "--web", "--port", address.split(":")[2].split("/")[0])
    try:
        assert other != address
        expect(page.get_by_role("alert")).to_contain_text("This address no longer works")
        drawn(page, "view-outdated")
    finally:
        process.terminate()
        process.communicate()
