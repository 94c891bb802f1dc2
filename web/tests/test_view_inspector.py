"""The inspector of the browser view."""

import os
import subprocess

import pytest
from playwright.sync_api import expect

from browsing import NARROW, WIDE, drawn, scrolls_sideways
from viewing import Screen, eventually, lines, open_app


def inspect(new_page, url, display, *options, **named):
    page = new_page(f"{url}#{display.id}", *options, permissions=["clipboard-read", "clipboard-write"], **named)
    screen = Screen(page, display)
    page.get_by_role("tab", name="Inspect").click()
    return page, screen


def copied(page, form):
    page.evaluate("navigator.clipboard.writeText('')")
    page.get_by_role("button", name=f"Copy as {form}").click()
    return eventually(lambda: page.evaluate("navigator.clipboard.readText()"))


@pytest.mark.parametrize(("size", "scheme"), [(WIDE, "dark"), (NARROW, "light")], ids=["wide", "narrow"])
def test_pointing_outlines_a_control_and_each_copy_of_its_locator_presses_it(new_page, url, log, size, scheme):
    with open_app("order_gtk", log) as display:
        page, screen = inspect(new_page, url, display, size, color_scheme=scheme)
        screen.hover(*screen.middle_of(name="Gift wrap"))
        expect(page.locator("#details h2")).to_have_text("checkbox “Gift wrap”")
        second = screen.middle_of(2, name="Remove")
        screen.click(*second)
        expect(page.locator("#best-locator")).to_have_text("- click: {role: button, name: Remove, row: Pears}")
        screen.await_outlines([second])
        expect(page.locator("#outlines .kept")).to_be_visible()
        assert not scrolls_sideways(page)
        rect = screen.rect_of(2, name="Remove")
        red, _, blue = screen.colour_at(rect.x + 20, rect.y + rect.height // 2)
        assert blue - red > 20
        drawn(page, f"view-inspector-{scheme}")
        assert lines(log) == []

        path = f"{os.path.dirname(os.environ['DIORAMA_BINARY'])}:{os.environ['PATH']}"
        subprocess.run(copied(page, "command"), shell=True, check=True, env={**os.environ, "PATH": path})
        exec(copied(page, "Python"), {"display": display})
        assert eventually(lambda: lines(log)[1:] and lines(log)) == ["removed Pears"] * 2
        assert copied(page, "YAML") == "- click: {role: button, name: Remove, row: Pears}"


def test_a_typed_locator_shows_its_matches_or_why_it_has_none(new_page, url, log):
    with open_app("order_gtk", log) as display:
        page, screen = inspect(new_page, url, display)
        both = [screen.middle_of(nth, name="Remove") for nth in [1, 2]]
        for locator, says, places in [
            ("role: button, name: Remove", "2 matches", both),
            ("- click: {role: button, name: Remove, row: Apples}", "1 match.", both[:1]),
            ("Remouve", 'The nearest: "Remove"', []),
            ("{role: button, nme: OK}", "Did you mean `name`", []),
            ("{image: /etc/passwd}", "`image` cannot be used here", []),
            ("{text: [", "quotes", []),
        ]:
            page.get_by_label("Locator").fill(locator)
            page.keyboard.press("Enter")
            expect(page.locator("#matches")).to_contain_text(says)
            screen.await_outlines(places)
            drawn(page, f"view-matches-{len(places)}")


def test_the_tree_is_browsed_by_keyboard_and_its_text_stays_text(new_page, url, log):
    with open_app("order_gtk", log) as display:
        display.wait(text="Send")
        page, screen = inspect(new_page, url, display)
        expect(page.get_by_role("treeitem", name="<img src=x onerror=alert(1)>")).to_be_visible()
        page.get_by_role("treeitem", name="Gift wrap").click()
        expect(page.locator("#best-locator")).to_have_text("- click: {role: checkbox, name: Gift wrap}")
        screen.await_outlines([screen.middle_of(name="Gift wrap")])
        page.keyboard.press("Home")
        page.keyboard.press("ArrowLeft")
        expect(page.get_by_role("treeitem")).to_have_count(1)
        screen.click(*screen.middle_of(role="password"))
        expect(page.locator("#best-locator")).to_have_text("- click: {label: Password}")
        expect(page.get_by_role("treeitem", selected=True)).to_contain_text("password")


def test_it_works_from_pixels_where_there_is_no_tree(new_page, url, log):
    with open_app("order_tk", log) as display:
        display.wait(text="Send")
        page, screen = inspect(new_page, url, display)
        expect(page.get_by_role("treeitem", name="Cedar")).to_be_visible()
        (send_x, send_y), (_, name_y) = screen.place_of("Send"), screen.place_of("Name")
        for x, y, step in [
            (send_x + 55, send_y, "- click: Send"),
            (send_x, name_y, "- click: {label: Name}"),
            (send_x, send_y - 60, "relative: true, window: "),
        ]:
            screen.click(x, y)
            expect(page.locator("#best-locator")).to_contain_text(step)
        expect(page.get_by_text("No locator picks this alone")).to_be_visible()
        drawn(page, "view-pixels")
