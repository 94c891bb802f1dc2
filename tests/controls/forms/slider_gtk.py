"""A slider in the GTK of the first argument. It prints only the values that a user gives it."""

import sys

import gi

gi.require_version("Gtk", sys.argv[1])
from gi.repository import GLib, Gtk

slider = Gtk.Scale.new_with_range(Gtk.Orientation.HORIZONTAL, 6, 18, 1)
slider.connect("change-value", lambda _, __, value: print("size", min(max(int(value), 6), 18), flush=True))
grid = Gtk.Grid(column_homogeneous=True)
for column, part in enumerate([Gtk.Entry(), Gtk.Label(label="Font size"), slider]):
    grid.attach(part, column, 0, 1, 1)
window = Gtk.Window(title="Form", child=grid)
getattr(window, "show_all", window.present)()
GLib.MainLoop().run()
