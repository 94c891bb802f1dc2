"""Sections that are only indented below their headings, in two columns, in GTK 3. It prints what is pressed."""

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk


def section(heading, names):
    row = Gtk.Box(spacing=40, margin_start=12)
    row.add(Gtk.Label(label="When it fails:"))
    for name in names:
        button = Gtk.Button(label=name)
        button.connect("clicked", lambda it: print(heading, it.get_label(), flush=True))
        row.add(button)
    box = Gtk.Box(orientation=Gtk.Orientation.VERTICAL, spacing=6)
    box.add(Gtk.Label(label=f"<b>{heading}</b>", use_markup=True, halign=Gtk.Align.START))
    box.add(row)
    return box


grid = Gtk.Grid(margin=12, row_spacing=18, column_spacing=30)
grid.attach(section("Reading", ["Retry"]), 0, 0, 1, 1)
grid.attach(section("Writing", ["Retry"]), 0, 1, 1, 1)
grid.attach(section("Printing", ["Retry", "Skip"]), 1, 0, 1, 2)
Gtk.Window(title="Form", child=grid).show_all()
Gtk.main()
