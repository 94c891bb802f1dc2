"""The reports and the index of `diorama test`, `merge` and `run`."""

import json
import re

import pytest
from PIL import Image
from playwright.sync_api import expect

import diorama
from browsing import NARROW, TIMEOUT_MS, WIDE, drawn, scrolls_sideways
from reports import CANDIDATE, LABELS, PYTHON, drawn_on_display, expect_step, extent, listed, pixels, run, steps

HEAD = f"timeout_ms: {TIMEOUT_MS}\ndisplay: {{shell: wayland, width: 800, height: 500}}\n"
BLUE = (0, 0, 255)
SECRET = "Qx7walrus91"
OUTPUT = (
    r"\033[1;31mFAILED\033[0m plain \033[38;5;2mgreen\033[38;2;1;31;4m rgb\033(B\033[m\033[K\r\n"
    r"\033]0;title\007\033]8;;x\033\\link\033]8;;\033\\ b\bbold\n10%%\r99%%\n"
)
PLAIN = "FAILED plain green rgb\nlink bold\n10%\n99%\n"


def printing(text):
    return f"- launch: {{app: sh, args: [-c, 'printf \"$TEXT\"'], env: {{TEXT: '{text}'}}, wait_for: exit}}\n"


SCENARIOS = {
    "a/login.yaml": HEAD + "steps: [windows]",
    "b/login.yaml": HEAD + "steps: [apps]",
    "twins.yaml": f"""{HEAD}vars: {{LABEL: Browse, KEY: {SECRET}}}
steps:
- launch: {{app: {PYTHON}, args: [{LABELS}, "Browse|say:Source", "say:Target|Browse"]}}
- wait: {{text: Target}}
- click: ${{LABEL}}
- type: {{text: "${{KEY}}", secret: true}}
- ui_action: {{label: Password, value: rhubarb77}}
- repeat: {{times: 2, steps: [key: Return]}}
- batch: {{steps: [launch: {{app: env, env: {{TOKEN: custard55}}}}, ui_action: {{name: Pin, value: custard55}}]}}
after:
- windows
""",
    "colours.yaml": f"{HEAD}steps:\n{printing(OUTPUT)}- wait: {{text: Never, timeout_ms: 0}}",
    "split.yaml": f"{HEAD}steps:\n" + printing(r"Qx7wa\033[31mlrus9\033[m1") + "- wait: {text: Never, timeout_ms: 0}\n"
    f"- type: {{text: {SECRET}, secret: true}}",
    "look.yaml": HEAD + "steps: [expect: {screenshot: blue.png, timeout_ms: 0}]",
    "rounds.yaml": HEAD
    + "steps:\n- repeat: {until: {file: never}, max: 1, steps: [windows]}\n- apps\nafter:\n- clipboard_set: done",
    "unsaved.yaml": f"""{HEAD}steps:
- save: {{as: NAME, clipboard: true, optional: true, timeout_ms: 0}}
- clipboard_set: one
- save: {{as: COUNT, clipboard: true}}
- wait: {{ms: "${{COUNT}}"}}
- apps
after:
- display_open: {{shell: wayland}}
- windows
""",
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("suite")
    for name, text in SCENARIOS.items():
        (folder / "gui" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "gui" / name).write_text(text)
    Image.new("RGB", (800, 500), BLUE).save(folder / "gui/blue.png")
    done = run(folder, "test", "gui", "--report", "out")
    assert "2 passed, 6 failed" in done.stdout, done
    return folder


@pytest.fixture
def report(folder, new_page):
    return lambda name, *args, **options: new_page((folder / f"out/{name}.html").as_uri(), *args, **options)


def assert_twins_are_marked(page, viewport, folder):
    """The outlines are drawn around the two points that the error names."""
    tests = json.loads((folder / "out/results.json").read_text())["tests"]
    message = next(test["message"] for test in tests if test["name"] == "twins")
    first, second = ([int(it) for it in point] for point in re.findall(r"at \((\d+), (\d+)\)", message))
    (left, top, right, bottom), _ = drawn_on_display(page, viewport, CANDIDATE)
    assert 0 < first[0] - left < 100 and 0 < first[1] - top < 40
    assert 0 < right - second[0] < 100 and 0 < bottom - second[1] < 40


@pytest.mark.parametrize("size", [WIDE, NARROW], ids=["wide", "narrow"])
def test_a_failed_click_is_as_written_with_its_candidates_and_the_rest_is_not_run(folder, report, size):
    page = report("twins", size)
    expect_step(page, 4)
    assert listed(page)[3:] == [
        ("click: ${LABEL}", "failed"),
        ('type: {text: "${KEY}", secret: true}', "not run"),
        ("ui_action: {label: Password, value: …}", "not run"),
        ("key: Return", "not run"),
        ("batch: {steps: [{launch: {app: env, env: …}}, {ui_action: {name: Pin, value: …}}]}", "not run"),
        ("windows", "passed"),
    ]
    expect(page.locator("#failure h2")).to_have_text("Step 4 failed gui/twins.yaml:7")
    expect(page.locator("#details h3").first).to_have_text("Error: ambiguous")
    expect(page.locator("#details .candidates li")).to_contain_text(["“Browse”", "“Browse”"])
    expect(page.locator("#stage .caption")).to_contain_text("When it failed")
    expect(page.get_by_role("button", name="After")).to_have_count(0)
    assert_twins_are_marked(page, page.locator("#stage .viewport"), folder)
    drawn(page, f"report-candidates-{size['width']}")
    steps(page).nth(4).click()
    expect(page.get_by_text("This step was not run.")).to_be_visible()
    expect(page.locator("#details")).to_contain_text("gui/twins.yaml:8")
    drawn(page, f"report-not-run-{size['width']}")
    page.get_by_role("link", name="Step 4 failed").click()
    expect_step(page, 4)


def test_a_failure_that_is_no_failed_call_is_still_on_its_step(report):
    page = report("rounds")
    assert listed(page)[1:] == [
        ("until: {file: never}", "false"),
        ("windows", "passed"),
        ("until: {file: never}", "failed"),
        ("apps", "not run"),
        ("clipboard_set: done", "passed"),
    ]
    expect(page.locator("#details")).to_contain_text("does not hold after")

    page = report("unsaved")
    assert [status for _, status in listed(page)] == [
        *["passed", "skipped", "passed", "passed"],
        *["failed", "not run", "passed", "passed"],
    ]
    expect(page.locator("#details pre")).to_have_text('wait: {ms: "${COUNT}"}')
    steps(page).last.click()
    expect(page.locator("#details dl")).to_contain_text("Displayd2")


def test_a_baseline_is_compared_by_flipping_in_one_place(report):
    page = report("look", NARROW)
    page.get_by_role("button", name="Compare with the baseline").click()
    view = page.get_by_role("dialog").get_by_role("group", name="Picture")
    view.evaluate("(it) => it.scrollTo(77, 0)")
    for caption in ["Expected", "Actual", "Difference", "Expected"]:
        expect(page.get_by_role("dialog").get_by_role("heading")).to_have_text(caption)
        assert view.evaluate("(it) => it.scrollLeft") == 77
        assert (extent(pixels(page, view)[0], BLUE) is not None) == (caption == "Expected")
        page.get_by_role("button", name="Next", exact=True).click()


def test_secrets_are_in_no_file_even_from_steps_that_did_not_run_or_between_colour_codes(folder, report):
    for file in (folder / "out").glob("*.html"):
        assert not re.search("Qx7wa|lrus9|rhubarb77|custard55", file.read_text()), file
    assert report("split").locator("#output pre").text_content() == "[secret]"


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_colour_codes_become_colours(report, scheme):
    page = report("colours", color_scheme=scheme)
    expect(page.locator("#details .message")).to_contain_text(r"FAILED plain green rgb\nlink bold")
    page.get_by_role("tab", name="Output").click()
    expect(page.locator("#step")).to_be_hidden()
    assert page.locator("#output pre").inner_text() == PLAIN
    assert page.locator("#output pre span").all_inner_texts() == ["FAILED", "green"]
    red = {"light": (0xBE, 0x22, 0x22), "dark": (0xFF, 0x8F, 0x8F)}[scheme]
    left, _, right, _ = extent(pixels(page, page.locator("#output pre"))[0], red)
    assert right - left == pytest.approx(page.locator("#output pre span").first.bounding_box()["width"], abs=6)
    drawn(page, f"report-output-{scheme}")


@pytest.mark.parametrize("size", [WIDE, NARROW], ids=["wide", "narrow"])
def test_the_index_shows_paths_and_links_both_ways(report, size):
    page = report("index", size)
    expect(page.get_by_role("listitem").filter(has_text="colours")).to_contain_text("FAILED plain green rgb")
    assert not scrolls_sideways(page)
    drawn(page, f"index-{size['width']}")
    for path in ["gui/a/login.yaml", "gui/b/login.yaml"]:
        page.get_by_role("listitem").filter(has=page.get_by_text(path)).get_by_role("link").click()
        expect(page.get_by_role("banner").get_by_text(path)).to_be_visible()
        page.get_by_role("link", name="All tests").click()
    page.get_by_role("link", name="twins").click()
    expect_step(page, 4)


def test_merged_reports_link_to_the_merged_index(folder, new_page):
    assert run(folder, "merge", "out", "--report", "merged").returncode == 1
    index = (folder / "merged/index.html").as_uri()
    page = new_page(index)
    page.get_by_role("link", name="twins").click()
    expect_step(page, 4)
    page.get_by_role("link", name="All tests").click()
    expect(page).to_have_url(index)

    assert run(folder, "test", "gui/a", "--shard", "2/2", "--report", "empty").returncode == 0
    expect(new_page((folder / "empty/index.html").as_uri()).get_by_text("No test ran.")).to_be_visible()


@pytest.mark.parametrize("size", [WIDE, NARROW], ids=["wide", "narrow"])
def test_where_scripts_are_blocked_it_has_the_failure_its_picture_and_a_note(folder, new_page, size):
    blocked = folder / "blocked.html"
    policy = "<head><meta http-equiv=Content-Security-Policy content=\"script-src 'none'\">"
    blocked.write_text((folder / "out/twins.html").read_text().replace("<head>", policy, 1))
    page = new_page(blocked.as_uri(), size)
    drawn(page, f"report-no-script-{size['width']}")
    assert_twins_are_marked(page, page.locator("#failure .viewport"), folder)
    assert page.locator("img:visible").evaluate_all("(all) => all.every((it) => it.naturalWidth > 0)")

    for shown in [page, new_page((folder / "out/twins.html").as_uri(), size, java_script_enabled=False)]:
        expect(shown.get_by_text("need JavaScript")).to_be_visible()
        expect(shown.locator("#failure").get_by_text("click: ${LABEL}")).to_be_visible()
        expect(shown.locator("#failure").get_by_text("2 times")).to_be_visible()
        expect(shown.locator("#failure .frame img")).to_be_visible()
        expect(shown.locator("button, input, #tabs, #step, #timeline").filter(visible=True)).to_have_count(0)
        shown.get_by_role("link", name="Step 4 failed").click()
        expect(steps(shown).nth(3)).to_be_in_viewport()
    assert not scrolls_sideways(page)


def test_a_failed_command_opens_on_its_last_window_and_not_on_the_empty_screen(tmp_path, new_page):
    script = f"""
        {PYTHON} {LABELS} "say:Disk is full" &
        "$0" wait --text "Disk is full" --timeout-ms {TIMEOUT_MS} && "$0" window-close Labels && wait &&
        "$0" wait-for-window --gone --timeout-ms {TIMEOUT_MS} && exit 3"""
    done = run(tmp_path, "run", "--report", "out", "--", "sh", "-c", script, str(diorama.binary()))
    assert done.returncode == 3, done
    page = new_page((tmp_path / "out/index.html").as_uri())
    expect(page.locator("#failure")).to_contain_text("It ended with exit code 3.")
    expect(page.get_by_role("link", name="The command failed")).to_be_visible()
    expect(page.get_by_role("button", name="Last frame with a window", pressed=True)).to_be_visible()
    assert len(pixels(page, page.locator("#stage .viewport"))[0].getcolors(1 << 24)) > 20
    drawn(page, "report-command")
    page.get_by_role("button", name="When it failed").click()
    expect(page.locator("#stage")).to_contain_text("No window is open.")
    page.get_by_role("button", name="Enlarge: Labels, just before it closed").click()
    expect(page.get_by_role("dialog", name="Labels, just before it closed").locator("img")).to_be_visible()
    page.keyboard.press("Escape")
    page.get_by_role("tab", name="Windows").click()
    assert page.locator("#windows img").evaluate("(it) => it.decode().then(() => it.naturalWidth)") >= 640
    drawn(page, "report-windows")
