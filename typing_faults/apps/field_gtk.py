"""The field in GTK. The first argument is 3 or 4."""

import sys

import gi

from field import DIALOG_TITLE, PILCROW, TITLE, Field

gi.require_version("Gtk", f"{sys.argv[1]}.0")
from gi.repository import GLib, Gtk  # noqa: E402


def window_around(entry: Gtk.Entry, **properties: object) -> Gtk.Window:
    window = Gtk.Window(child=entry, **properties)
    entry.set_visible(True)
    window.present()
    return window


class GtkField(Field):
    def __init__(self) -> None:
        super().__init__()
        self.entry = Gtk.Entry(width_chars=50)
        self.entry.connect("changed", lambda _: self.changed(self.entry.get_text()))
        self.entry.connect("activate", lambda _: self.entry.get_buffer().insert_text(1 << 15, PILCROW, -1))
        if sys.argv[1] == "3":
            self.entry.connect("key-press-event", lambda *_: self.key_pressed())
        self.window = window_around(self.entry, title=TITLE)
        self.dialog: Gtk.Window | None = None
        GLib.io_add_watch(self.socket.fileno(), GLib.PRIORITY_DEFAULT, GLib.IO_IN, lambda *_: self.receive())

    def reset(self) -> None:
        if self.dialog:
            self.dialog.destroy()
            self.dialog = None
        self.window.set_visible(True)
        self.entry.set_text("")
        self.window.get_display().sync()

    def hide(self) -> None:
        self.window.set_visible(False)

    def open_dialog(self, is_modal: bool) -> None:
        self.dialog = window_around(Gtk.Entry(), title=DIALOG_TITLE, transient_for=self.window, modal=is_modal)


field = GtkField()
GLib.MainLoop().run()
