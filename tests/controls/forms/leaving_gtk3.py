"""A field whose text is taken as the focus leaves it, in GTK 3. It prints what happens to it."""

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk

taken = ["today"]
date = Gtk.Entry(text=taken[0])
date.connect("focus-out-event", lambda *_: taken.append(date.get_text()))
add = Gtk.Button(label="Add")
add.connect("clicked", lambda _: print("added", taken[-1], flush=True))
grid = Gtk.Grid(column_spacing=20)
for part in [Gtk.Entry(), Gtk.Label(label="Date"), date, add]:
    grid.add(part)
Gtk.Window(title="Form", child=grid).show_all()
Gtk.main()
