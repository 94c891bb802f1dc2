"""Recording in the browser view. A replay at another size has to do to the app what the person did."""

import os
import signal
import subprocess
import sys

import pytest
from playwright.sync_api import expect

import diorama
from browsing import TIMEOUT_MS, drawn
from viewing import Screen, app, eventually, lines, open_app, start

PASSWORD = "Zebra99-hunter"


def expect_steps(page, *steps):
    expect(page.locator("#recorded .words")).to_have_text(list(steps))


def replay(file, log, *flags):
    """What the app logs during a replay."""
    log.unlink()
    if file.suffix == ".py":
        command = [sys.executable, "-m", "pytest", "-p", "pytest_diorama", "-p", "no:cacheprovider", file]
    else:
        command = [os.environ["DIORAMA_BINARY"], "test", file, *flags]
    done = subprocess.run(
        command, env={**os.environ, "SECRET_1": PASSWORD}, cwd=log.parent, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr + file.read_text()
    return lines(log)


def saved(page, button, file):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).click()
    download.value.save_as(file)
    assert PASSWORD not in file.read_text() + page.content()
    return file


def choose_from_submenu(screen, log):
    screen.click(*screen.place_of("File"))
    screen.hover(*screen.place_of("Export"))
    screen.click(*screen.place_of("As sound"))
    eventually(lambda: "menu As sound" in lines(log))


def test_a_form_with_a_tree_is_recorded_edited_and_replayed_in_both_forms(new_page, url, log, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with open_app("order_gtk", log) as display:
        display.click("Remove", row="Apples")
        page = new_page(f"{url}#{display.id}")
        screen = Screen(page, display)
        page.get_by_role("tab", name="Record").click()
        page.get_by_role("button", name="Start recording").click()
        choose_from_submenu(screen, log)
        screen.click(*screen.middle_of(role="textbox"))
        page.keyboard.type("Zoë ${X}x")
        page.keyboard.press("Backspace")
        page.keyboard.press("Tab")
        page.keyboard.type(PASSWORD)
        screen.click(*screen.middle_of(3, role="textbox"))
        page.keyboard.type("/sub")
        slider = screen.rect_of(role="slider")
        y = slider.y + slider.height - 16
        screen.drag((slider.x + 14, y), (slider.x + slider.width // 2, y))
        screen.click(*screen.middle_of(name="onerror"), click_count=2)
        screen.click(*screen.middle_of(name="Gift wrap"))
        screen.click(*screen.middle_of(name="Send"))
        display.wait(text="Thank you")
        expect(page.get_by_role("option").last).to_contain_text("name: Send")
        clicks = page.get_by_role("option", name="onerror")
        clicks.first.click()
        for count in [2, 1]:
            expect(clicks).to_have_count(count)
            page.keyboard.press("Delete")
        for place, assertion in [
            (screen.place_of("Thank you"), "Thank you"),
            (screen.middle_of(name="Gift"), "checked"),
        ]:
            page.get_by_role("button", name="Add assertion").click()
            screen.click(*place)
            expect(page.locator(".assertion").first).to_contain_text(assertion)
            drawn(page, "view-assertion")
            page.locator(".assertion").first.click()
        x, y = slider.x - (window := display.windows().windows[0].rect).x, y - window.y
        middle = x + slider.width // 2
        expect_steps(
            page,
            'click: {menu: "File > Export > As sound"}',
            "click: {label: Name}",
            'type: "Zoë ${X}"',
            "key: Tab",
            "type: a secret",
            "click: {label: Folder}",
            'type: "/sub"',
            f'drag: {{x: {x + 14}, y: {y}, relative: true, window: "^Order .*$", to_x: {middle}, to_y: {y}}}',
            "click: {role: checkbox, name: Gift wrap}",
            "click: {role: button, name: Send}",
            "expect: Thank you",
            "expect: {role: checkbox, name: Gift wrap, state: checked}",
        )
        files = saved(page, "Save scenario", tmp_path / "a.yaml"), saved(page, "Save pytest", tmp_path / "test_a.py")
        drawn(page, "view-recorder")
    done = ["removed Apples", "menu As sound", f"sent Zoë ${{X}} {PASSWORD} home/sub True 5.0"]
    assert lines(log) == done
    assert replay(files[0], log, "--size", "1100x700") == done
    assert replay(files[1], log) == done


def test_record_writes_a_form_without_a_tree_when_its_app_ends(new_page, log, tmp_path):
    file = tmp_path / "order.yaml"
    file.write_text("by hand")
    process, address = start("record", file, "--size", "800x600", "--id", "tk", "--", *app("order_tk", log))
    with process, diorama.attach("tk") as display:
        try:
            display.timeout_ms = TIMEOUT_MS
            display.find_text("Send")
            page = new_page(address)
            screen = Screen(page, display)
            choose_from_submenu(screen, log)
            (send_x, send_y), (_, name_y) = screen.place_of("Send"), screen.place_of("Name")
            screen.click(send_x, name_y)
            page.keyboard.type("Ada Lovelace")
            page.keyboard.press("Tab")
            # As a slow typist does, in pieces that are listed before the next one comes.
            page.keyboard.type(PASSWORD[:2])
            expect(page.locator("#recorded li").last).to_contain_text(f"type: {PASSWORD[:2]}")
            page.keyboard.type(PASSWORD[2:5])
            expect(page.locator("#recorded li").last).to_contain_text("type: a secret")
            page.keyboard.type(PASSWORD[5:])
            screen.hover(*screen.place_of("Cedar"))
            page.mouse.wheel(0, 110)
            page.mouse.wheel(0, 110)
            screen.click(*screen.place_of("Marsh"), click_count=2)
            screen.drag((send_x - 100, send_y - 90), (send_x, send_y - 90), (send_x, send_y - 50))
            screen.click(send_x + 50, send_y)
            eventually(lambda: f"sent Ada Lovelace {PASSWORD}" in lines(log))
            window = display.windows().windows[0].rect
            screen.click(window.x + window.width - 10, window.y - 10)
            assert process.wait(TIMEOUT_MS / 1000) == 0
            expect(page.locator("#state")).to_contain_text("The recording has ended")
            expect(page.locator("#offline")).to_be_hidden()
        finally:
            process.kill()
    steps = [line.strip() for line in file.read_text().splitlines() if line.startswith("  - ") and "wait" not in line]
    assert steps[:7] + steps[8:] == [
        '- click: {menu: "File > Export > As sound"}',
        "- click: {label: Name}",
        "- type: Ada Lovelace",
        "- key: Tab",
        '- type: {text: "${SECRET_1}", secret: true}',
        "- scroll: {dy: 2, text: Cedar, until: Marsh}",
        "- click: {text: Marsh, count: 2}",
        "- click: Send",
        '- window_close: "^Order$"',
        "- expect: {exit_code: 0}",
    ]
    assert steps[7].startswith("- drag: {x: ") and "via: [{" in steps[7]
    assert (tmp_path / "order.yaml.bak").read_text() == "by hand"
    recorded = lines(log)
    assert "opened Marsh" in recorded and replay(file, log, "--size", "1000x900") == recorded


def test_the_page_learns_of_the_end_from_the_list_of_displays_too(new_page, log, tmp_path):
    def withhold_closing(socket):
        socket.connect_to_server().on_message(lambda message: "Closed" in str(message[:20]) or socket.send(message))

    process, address = start("record", tmp_path / "events.yaml", "--", *app("events", log))
    with process:
        try:
            page = new_page(address)
            page.route_web_socket("**/displays/*", withhold_closing)
            page.reload()
            expect(page.get_by_role("button", name="Finish")).to_be_visible()
            process.send_signal(signal.SIGINT)
            expect(page.locator("#state")).to_contain_text("The recording has ended")
        finally:
            process.kill()


@pytest.mark.parametrize("ending", ["finish", "interrupt"])
def test_record_also_ends_from_the_page_or_the_terminal_and_keeps_the_last_word(new_page, log, tmp_path, ending):
    file = tmp_path / "test_events.py"
    process, address = start("record", file, "--", *app("events", log))
    with process:
        try:
            page = new_page(address)
            with diorama.attach() as display:
                screen = Screen(page, display)
                eventually(lambda: display.windows().windows)
            screen.click(640, 400)
            page.keyboard.type("last")
            eventually(lambda: "up t" in lines(log))
            if ending == "finish":
                page.get_by_role("button", name="Finish").click()
            else:
                process.send_signal(signal.SIGINT)
            assert process.wait(TIMEOUT_MS / 1000) == 0
        finally:
            process.kill()
    assert file.read_text().endswith('    display.type("last")\n')
