"""A GTK 3 window with one button, which writes a line to a file at each click.

usage: button.py FILE
"""

import sys

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk  # noqa: E402

with open(sys.argv[1], "wb", buffering=0) as log:
    window = Gtk.Window(default_width=400, default_height=300)
    button = Gtk.Button(label="Press", halign=Gtk.Align.CENTER, valign=Gtk.Align.CENTER)
    button.set_size_request(160, 80)
    button.connect("clicked", lambda _: log.write(b"\n"))
    window.add(button)
    window.show_all()
    Gtk.main()
