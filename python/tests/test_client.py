"""Arguments, replies and errors, blocking and with asyncio."""

import asyncio
import inspect
import json
import keyword
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import diorama
from diorama import types
from support import SCREEN, TIMEOUT, click, keys, size_of


def test_every_operation_and_argument_is_there():
    schema = json.loads(subprocess.check_output([diorama.binary(), "schema", "--operations"]))
    for name, operation in schema["operations"].items():
        pair = (diorama.open, diorama.aio.open) if name == "display_open" else ()
        for method in pair or (getattr(diorama.Display, name), getattr(diorama.aio.Display, name)):
            parameters = [it for it in inspect.signature(method).parameters if it != "self"]
            wanted = {it + "_" * keyword.iskeyword(it) for it in operation["arguments"]["properties"]}
            assert wanted - {"id"} <= set(parameters) and method.__doc__
            assert operation["main"] in (None, *parameters[:1])


def test_importing_it_loads_only_the_standard_library_and_no_asyncio():
    code = "import sys; before = set(sys.modules); import diorama; print(*set(sys.modules) - before)"
    loaded = subprocess.check_output([sys.executable, "-S", "-c", code], text=True).split()
    assert "diorama.types" in loaded and "asyncio" not in loaded


def test_input_arrives_and_replies_are_typed(pad):
    reply = pad.display.click(x=30, y=20, button="right", modifiers="ctrl")
    assert (reply.x, reply.window.title, reply.window.rect.width) == (30, "Pad", SCREEN[0])
    assert isinstance(reply.window, types.Window) and reply.match is None and reply.opened == []
    assert pad.display.type("é日").typed == 2
    assert pad.received() == ["down Control_L", *click(3, 30, 20, "ctrl"), "up Control_L ctrl", *keys("é", "日")]
    assert pad.display.windows().windows == [reply.window] and "title='Pad'" in repr(reply)
    assert pickle.loads(pickle.dumps(reply)) == reply
    with pytest.raises(AttributeError, match="no field 'titel'"):
        _ = reply.window.titel


def test_a_field_of_several_types_gets_the_one_that_fits(pad):
    assert isinstance(pad.display.wait(text="Ready", **TIMEOUT).match, types.Match)
    printed = pad.display.wait(output="^mark 1$").match
    assert printed.text == "mark 1" and not isinstance(printed, types.Match)


def test_images_and_paths(pad, tmp_path):
    file = tmp_path / "corner.png"
    assert size_of(pad.display.screenshot(file, x=0, y=0, width=300, height=200).png) == (300, 200)
    assert size_of(pad.display.screenshot(from_=file, scale=2).png) == (600, 400)
    jpeg = pad.display.screenshot(format="jpeg")
    assert jpeg.images[0].data.startswith(b"\xff\xd8")
    with pytest.raises(ValueError, match="no PNG"):
        _ = jpeg.png


def test_batches_dry_runs_and_calls_by_name(pad):
    dry = pad.display.click(x=9, y=9, dry_run=True)
    assert "(9, 9)" in dry.would
    with pytest.raises(AttributeError, match="dry run"):
        _ = dry.x
    assert pad.display.batch([{"tool": "type", "args": {"text": "a"}}, {"tool": "windows"}]).results[0]["typed"] == 1
    assert pad.display.call("type", text="b").json["typed"] == 1
    assert pad.received() == keys("a", "b")


def test_errors_have_a_code_and_their_fields(pad):
    with pytest.raises(AssertionError, match="Reedy to go") as failed:
        pad.display.expect("Reedy to go", timeout_ms=0)
    assert failed.value.code == "failed"
    with pytest.raises(diorama.Error) as missing:
        pad.display.focus("No such window", timeout_ms=0)
    error = pickle.loads(pickle.dumps(missing.value))
    assert not isinstance(error, AssertionError) and str(error) == error.message
    assert (error.code, error.windows[0]["title"]) == ("not_found", "Pad")


@pytest.mark.parametrize(
    ("text", "code"),
    [("\ud800", "invalid_argument"), (b"bytes", "invalid_argument"), (float("nan"), "invalid_argument")]
    + [pytest.param("x" * (26 << 20), "limit", id="too long")],
)
def test_what_cannot_be_sent_fails_alone(pad, text, code):
    with pytest.raises(diorama.Error) as raised:
        pad.display.clipboard_set(text)
    assert raised.value.code == code
    pad.display.clipboard_set("é\n" * 100_000)
    assert pad.display.clipboard_get().text == "é\n" * 100_000


def test_an_apps_arguments_follow_it_or_are_named(pad):
    for given in ({"args": ["a b", Path("c")]}, {}):
        reply = pad.display.launch("echo", *[] if given else ["a b", Path("c")], wait_for="exit", **given, **TIMEOUT)
        assert reply.output.strip() == "a b c"
    with pytest.raises(TypeError, match="either"):
        pad.display.launch("echo", "a", args=["b"])


def test_profiles_hold_for_the_opener_and_for_whoever_attaches(pad, tmp_path):
    profile = tmp_path / "no-clipboard.toml"
    profile.write_text("deny_tools = ['clipboard_set']")
    with diorama.open(profile=profile, shell="wayland") as own, diorama.attach(own.id) as attached:
        with diorama.attach("pad", profile=profile) as restricted:
            for display in (own, attached, restricted):
                with pytest.raises(diorama.Error) as raised:
                    display.clipboard_set("text")
                assert raised.value.code == "denied"
    with pytest.raises(diorama.Error, match="no-such-profile") as raised:
        diorama.open(profile="no-such-profile")
    assert raised.value.code == "invalid_argument"


def test_attaching_finds_the_display_and_leaves_it_open(pad, monkeypatch):
    with diorama.attach() as only:
        only.type("a")
    assert pad.received() == keys("a")
    with diorama.open(id="other", shell="wayland") as other:
        assert {display.id for display in diorama.displays()} == {"pad", "other"}
        for id, code in ((None, "ambiguous"), ("third", "no_display")):
            with pytest.raises(diorama.Error, match="These are open") as raised:
                diorama.attach(id)
            assert raised.value.code == code
        monkeypatch.setenv("DIORAMA_DISPLAY", "other")
        with diorama.attach() as named:
            assert named.home == other.home and named.display_close().closed == ["other"]


def test_a_missing_or_wrong_program_is_named(monkeypatch):
    for program, message in (("/no/diorama", "is no program"), ("echo", "does not answer as Diorama")):
        monkeypatch.setenv("DIORAMA_BINARY", program)
        with pytest.raises(diorama.Error, match=message) as raised:
            diorama.open()
        assert raised.value.code == "unavailable"


@pytest.mark.parametrize("packages", ["lib/python3/site-packages", "."])
def test_the_program_that_is_installed_with_the_module_is_found(tmp_path, packages):
    shutil.copytree(Path(diorama.__file__).parent, tmp_path / packages / "diorama")
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/diorama").symlink_to("/bin/echo")
    command = [sys.executable, "-m", "diorama", "reached"]
    environment = {"PYTHONPATH": str(tmp_path / packages)}
    assert subprocess.check_output(command, env=environment, cwd="/", text=True) == "reached\n"


def test_asyncio(pad):
    async def main():
        async with diorama.aio.open(shell="wayland", width=640) as own, diorama.aio.attach("pad") as attached:
            typed, shot = await asyncio.gather(attached.type("a"), own.screenshot())
            assert typed.window.title == "Pad" and size_of(shot.png) == (640, 800)
            with pytest.raises(AssertionError):
                await own.expect(window="Pad", timeout_ms=0)
        assert not Path(own.home).exists()
        return await asyncio.create_task(diorama.aio.attach("pad"))

    attached = asyncio.run(main())
    asyncio.run(attached.type("b"))
    asyncio.run(attached.close())
    assert pad.received() == keys("a", "b")
