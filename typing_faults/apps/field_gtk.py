"""The field in GTK. The first argument is 3 or 4."""

import sys

import gi

from field import DIALOG_TITLE, PILCROW, TITLE, Field

gi.require_version("Gtk", f"{sys.argv[1]}.0")
from gi.repository import GLib, Gtk  # noqa: E402


def window_around(child: Gtk.Widget, **properties: object) -> Gtk.Window:
    window = Gtk.Window(child=child, **properties)
    child.set_visible(True)
    window.present()
    return window


class GtkField(Field):
    def __init__(self) -> None:
        super().__init__()
        self.entry = Gtk.Entry(width_chars=50, visible=True, valign=Gtk.Align.START)
        self.entry.connect("changed", lambda _: self.changed(self.entry.get_text()))
        self.entry.connect("activate", lambda _: self.entry.get_buffer().insert_text(1 << 15, PILCROW, -1))
        if sys.argv[1] == "3":
            self.entry.connect("key-press-event", lambda *_: self.key_pressed())
        self.popover = Gtk.Popover(child=Gtk.Entry(visible=True))
        self.inner: Gtk.Box | None = None
        self.overlay = Gtk.Overlay(child=self.entry)
        if sys.argv[1] == "3":
            self.popover.set_relative_to(self.entry)
        else:
            self.popover.set_parent(self.entry)
        self.window = window_around(self.overlay, title=TITLE, default_height=150)
        self.dialog: Gtk.Window | None = None
        GLib.io_add_watch(self.socket.fileno(), GLib.PRIORITY_DEFAULT, GLib.IO_IN, lambda *_: self.receive())

    def reset(self) -> None:
        if self.dialog:
            self.dialog.destroy()
            self.dialog = None
        if self.inner:
            self.overlay.remove_overlay(self.inner)
            self.inner = None
        self.popover.set_visible(False)
        self.window.set_visible(True)
        self.entry.grab_focus()
        self.entry.set_text("")
        self.window.get_display().sync()

    def hide(self) -> None:
        self.window.set_visible(False)

    def open_inside(self, action: str) -> None:
        if action == "popover":
            self.popover.popup()
        else:
            # As libadwaita's dialogs are made, which its older versions lack.
            self.inner, entry = Gtk.Box(accessible_role=Gtk.AccessibleRole.DIALOG), Gtk.Entry()
            self.inner.append(entry)
            self.overlay.add_overlay(self.inner)
            entry.grab_focus()

    def open_dialog(self, is_modal: bool) -> None:
        self.dialog = window_around(Gtk.Entry(), title=DIALOG_TITLE, transient_for=self.window, modal=is_modal)


field = GtkField()
GLib.MainLoop().run()
