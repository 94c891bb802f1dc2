"""Taking a display over in the browser view."""

import pytest
from playwright.sync_api import expect

import diorama
from browsing import NARROW, WIDE, drawn
from viewing import Forwarder, Screen, eventually, lines, open_app, start


@pytest.fixture
def display(log):
    with open_app("events", log) as opened:
        yield opened


@pytest.mark.parametrize("size", [WIDE, NARROW], ids=["wide", "narrow"])
def test_a_click_takes_control_and_the_agent_waits_until_it_is_handed_back(new_page, url, display, log, size):
    page = new_page(f"{url}#{display.id}", size)
    screen = Screen(page, display)
    screen.click(300, 250, button="right")
    expect(page.locator("#who")).to_have_text("You have control")
    page.mouse.wheel(0, 220)
    eventually(lambda: lines(log).count("release 5") == 2)
    (_, button, x, y), *rest = [line.split() for line in lines(log)]
    assert button == "3" and abs(int(x) - 300) <= 2 and abs(int(y) - 250) <= 2
    assert [words[:2] for words in rest] == [["release", "3"], *[["press", "5"], ["release", "5"]] * 2]
    drawn(page, f"view-control-{size['width']}")

    with pytest.raises(diorama.Error) as refusal:
        display.key("a", timeout_ms=0)
    assert refusal.value.code == "paused"
    page.keyboard.press("Shift+F8")
    page.keyboard.press("Enter")
    assert display.wait(resumed=True).person == "acted"
    display.key("a")


def test_a_double_click_has_no_motion_in_it(new_page, url, display, log):
    page = new_page(f"{url}#{display.id}")
    Screen(page, display).click(300, 250, click_count=2)
    eventually(lambda: lines(log).count("release 1") == 2)
    assert "dragged" not in lines(log)


def test_shortcuts_and_any_text_arrive(new_page, url, display, log):
    page = new_page(f"{url}#{display.id}")
    Screen(page, display)
    page.get_by_role("button", name="Take over").click()
    expect(page.locator("#who")).to_have_text("You have control")
    devtools = page.context.new_cdp_session(page)

    def press(key, code, modifiers=0):
        for kind in ["rawKeyDown", "keyUp"]:
            devtools.send("Input.dispatchKeyEvent", {"type": kind, "key": key, "code": code, "modifiers": modifiers})

    page.keyboard.type("aZ?")
    page.keyboard.press("Tab")
    press("ж", "Semicolon")
    press("Dead", "Equal")
    devtools.send("Input.imeSetComposition", {"text": "´", "selectionStart": 1, "selectionEnd": 1})
    page.keyboard.insert_text("é")
    devtools.send("Input.imeSetComposition", {"text": "にほん", "selectionStart": 3, "selectionEnd": 3})
    page.keyboard.insert_text("日本")
    press("с", "KeyC", modifiers=2)
    page.get_by_role("button", name="Send keys").click()
    page.keyboard.type("ctrl+w\n")
    eventually(lambda: "up w" in lines(log))
    pressed = [line.split()[1] for line in lines(log) if line.startswith("down") and "Shift" not in line]
    assert pressed == ["a", "Z", "?", "Tab", "ж", "é", "日", "本", "Control_L", "c", "Control_L", "w"]


def test_the_clipboard_goes_both_ways(new_page, url, display):
    page = new_page(f"{url}#{display.id}", permissions=["clipboard-read", "clipboard-write"])
    Screen(page, display)
    display.clipboard_set("Grüße <b>")
    page.get_by_role("button", name="Clipboard").click()
    page.get_by_role("button", name="Copy from display").click()
    expect(page.locator("#clipboard-state")).to_have_text("It is on your clipboard.")
    assert page.evaluate("navigator.clipboard.readText()") == "Grüße <b>"
    drawn(page, "view-clipboard")

    page.evaluate("navigator.clipboard.writeText('日本\\nzwei')")
    page.keyboard.press("Control+v")
    page.get_by_role("button", name="Send to display").click()
    display.expect(clipboard="日本\nzwei")


@pytest.mark.parametrize("ending", ["closed tab", "cut connection", "silent connection"])
def test_leaving_releases_everything_and_hands_control_back(new_page, url, display, log, ending):
    forwarder = Forwarder(url)
    page = new_page(f"{forwarder.url}#{display.id}")
    Screen(page, display).hover(300, 250)
    page.mouse.down()
    page.keyboard.down("Control")
    page.keyboard.down("F2")
    eventually(lambda: "down F2" in lines(log))
    if ending == "closed tab":
        page.close()
    elif ending == "cut connection":
        forwarder.cut()
    else:
        forwarder.is_silent = True
    assert display.key("a").held == []
    eventually(lambda: {"up F2", "up Control_L", "release 1", "down a"} <= set(lines(log)))
    forwarder.cut()


def test_a_read_only_page_sends_nothing(new_page, display, log):
    process, address = start("view", "--web", "--read-only", display.id)
    try:
        page = new_page(address)
        Screen(page, display).click(300, 250)
        expect(page.get_by_role("button", name="Take over")).to_be_disabled()
        page.get_by_role("tab", name="Record").click()
        expect(page.get_by_text("This page only watches")).to_be_visible()
        display.key("a")
        eventually(lambda: "up a" in lines(log))
        assert lines(log) == ["down a", "up a"]
    finally:
        process.terminate()
        process.communicate()
