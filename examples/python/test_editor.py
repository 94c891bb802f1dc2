"""Mousepad, the text editor of Xfce."""

import pytest


@pytest.fixture
def note(tmp_path):
    file = tmp_path / "note.txt"
    file.write_text("apples and pears")
    return file


@pytest.fixture
def editor(diorama, note):
    display = diorama.open("mousepad", note)
    display.wait_for_window("note.txt")
    return display


def test_it_shows_the_file(editor):
    editor.expect(role="textbox", value="apples and pears")


@pytest.mark.parametrize("text", ["Grüße", "日本語"], ids=["german", "japanese"])
def test_it_saves_any_script(editor, note, text):
    editor.key("ctrl+a")
    editor.type(text)
    editor.click(menu="File > Save")
    editor.expect(file=note, contains=text)
    assert note.read_text(encoding="utf-8").strip() == text


def test_undo_brings_the_text_back(editor):
    editor.key("ctrl+a")
    editor.key("Delete")
    editor.expect(role="textbox", value="")
    editor.click(menu="Edit > Undo")
    editor.expect(role="textbox", value="apples and pears")


def test_a_new_window_opens(editor):
    editor.click(menu="File > New Window")
    editor.wait_for_window("Untitled")
    assert len(editor.windows().windows) == 2


def test_the_window_fills_the_screen_when_maximized(editor):
    window = editor.window_set("note.txt", state="maximized").window
    assert (window.state, window.rect.width) == ("maximized", editor.info.width)


def test_it_asks_before_losing_a_change(editor, note):
    editor.type("plums, ")
    editor.window_close("note.txt")
    editor.click("Cancel")
    editor.expect(window="note.txt", running=True)
    assert note.read_text() == "apples and pears"
