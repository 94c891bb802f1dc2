"""A GTK 3 field that opens a window titled Vault at its 20th character. The argument is `modal` or `plain`.

Each window prints the keys and the pointer events that reach it.
"""

import sys

import gi

gi.require_version("Gdk", "3.0")
gi.require_version("Gtk", "3.0")
from gi.repository import Gdk, Gtk


def make_window(title, size):
    window = Gtk.Window(title=title, default_width=size, default_height=size)
    window.add(Gtk.Entry())
    window.get_child().add_events(Gdk.EventMask.POINTER_MOTION_MASK)
    for event in ("key-press", "button-press", "motion-notify"):
        window.get_child().connect(f"{event}-event", lambda *_, event=event: print(title, event, flush=True))
    return window


def interrupt(field):
    if len(field.get_text()) == 20:
        vault = make_window("Vault", 200)
        if sys.argv[1] == "modal":
            vault.set_transient_for(form)
            vault.set_modal(True)
        vault.show_all()


form = make_window("Form", 500)
form.get_child().connect("changed", interrupt)
form.show_all()
Gtk.main()
