"""Recording clicks whose exact place matters, and input that is easily lost or misread."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

import diorama
from browsing import TIMEOUT_MS
from test_view_recorder import PASSWORD, replay
from viewing import Screen, app, eventually, lines, start


@contextmanager
def recording(new_page, file, *command):
    process, address = start("record", file, "--size", "800x600", "--", *command)
    with process, diorama.attach() as display:
        try:
            display.timeout_ms = TIMEOUT_MS
            page = new_page(address)
            yield page, Screen(page, display)
            assert process.wait(TIMEOUT_MS / 1000) == 0
        finally:
            process.kill()


def test_a_caret_an_arrow_a_slider_a_list_and_a_last_press_replay_as_they_were(new_page, log, tmp_path):
    file = tmp_path / "parts.yaml"
    with recording(new_page, file, *app("parts_tk", log)) as (page, screen):
        leave, (_, copies_y), (_, volume_y) = map(screen.place_of, ["Leave", "Copies", "Volume"])
        window = screen.display.windows().windows[0].rect
        screen.click(*screen.place_of("Dear"))
        page.keyboard.type("x")
        screen.click(window.x + window.width - 20, copies_y - 5)
        screen.click(window.x + window.width - 70, volume_y, button="middle")
        screen.click(*screen.place_of("Delta"))
        screen.hover(*leave)
        page.mouse.down()
        eventually(lambda: lines(log) and not screen.display.apps().apps[0].running)
        page.mouse.up()
    recorded = lines(log)
    assert "customer thanks" in recorded[0] and " 2 " in recorded[0] and recorded[0].endswith("(3,)")
    assert "- click: Delta\n" in file.read_text()
    assert replay(file, log, "--size", "1000x700") == recorded


def test_a_scrolled_text_a_silent_prompt_and_a_cancelled_drag(new_page, log, tmp_path):
    file = tmp_path / "prompt.yaml"
    with recording(new_page, file, *app("prompt_gtk", log)) as (page, screen):
        (x, y), prompt = screen.place_of("epsilon"), screen.place_of("Password for ada")
        screen.click(x + 100, y)
        page.keyboard.type("x")
        screen.click(prompt[0] + 120, prompt[1])
        page.keyboard.type(PASSWORD + "\n")
        eventually(lambda: lines(log))
        expect(page.locator("#gaps")).to_be_hidden()
        screen.hover(x, y)
        page.mouse.down()
        screen.hover(x + 50, y)
        page.keyboard.press("Escape")
        page.mouse.up()
        expect(page.locator("#gaps")).to_be_visible()
        page.get_by_role("button", name="Finish").click()
    recorded, written = lines(log), file.read_text()
    assert "epsilonx" in recorded[0] and recorded[0].endswith(PASSWORD)
    assert PASSWORD not in written and "drag" not in written and "not among these steps" in written
    assert "- expect: {text: password, count: 1}\n  - type: {" in written
    assert replay(file, log) == recorded


@pytest.mark.parametrize("name", ["menus_qt", "menus_gtk4"])
def test_submenus_and_a_button_in_a_popover_are_named_in_full(new_page, log, tmp_path, name):
    file = tmp_path / "menus.yaml"
    with recording(new_page, file, *app(name, log)) as (page, screen):
        for label in ["Options", "Encoding", "Unicode", "Wide"] if name == "menus_qt" else ["Options", "Larger"]:
            screen.click(*screen.place_of(label))
        eventually(lambda: lines(log))
        page.get_by_role("button", name="Finish").click()
    recorded = lines(log)
    assert ("Options > Encoding > Unicode > Wide" if name == "menus_qt" else "name: Larger") in file.read_text()
    assert replay(file, log) == recorded
