"""Fields whose hints are labels laid over them, and a row that repeats its title in its subtitle, in GTK 4."""

import gi

gi.require_version("Gtk", "4.0")
from gi.repository import GLib, Gtk


def column(*widgets):
    box = Gtk.Box(orientation=Gtk.Orientation.VERTICAL, spacing=6)
    for widget in widgets:
        box.append(widget)
    return box


def field(name):
    entry, hint = Gtk.Entry(), Gtk.Label(label=name, can_target=False, halign=Gtk.Align.CENTER, valign=Gtk.Align.CENTER)
    entry.connect("changed", lambda _: (hint.set_visible(False), print(name, entry.get_text(), flush=True)))
    entry.connect("activate", lambda _: print(name, "entered", flush=True))
    overlay = Gtk.Overlay(child=entry)
    overlay.add_overlay(hint)
    return overlay


files = Gtk.ListBox()
files.append(column(Gtk.Label(label="Morning Rain"), Gtk.Label(label="02 - Morning Rain (live)")))
files.connect("row-activated", lambda *_: print("opened", flush=True))
Gtk.Window(title="Form", child=column(field("Title"), field("Artist"), files), default_width=400).present()
GLib.MainLoop().run()
