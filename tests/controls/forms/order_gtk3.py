"""A field that acts as the focus leaves it, and three boxes, in GTK 3. It prints what happens to it.

The label of that field is before another one, which has a name of its own.
"""

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk


def leave(entry, _):
    if entry.get_text():
        print("left", entry.get_text(), flush=True)
        entry.set_text("")


prefix, name = Gtk.Entry(), Gtk.Entry()
prefix.get_accessible().set_name("Prefix")
name.connect("focus-out-event", leave)
title = Gtk.ComboBoxText()
for choice in ["Ms", "Dr"]:
    title.append_text(choice)
title.connect("changed", lambda _: print("Title", title.get_active_text(), flush=True))
copies = Gtk.SpinButton.new_with_range(1, 9, 1)
copies.connect("value-changed", lambda _: print("Copies", copies.get_value_as_int(), flush=True))
urgent = Gtk.CheckButton(label="Urgent")
urgent.connect("toggled", lambda _: print("Urgent", urgent.get_active(), flush=True))
grid = Gtk.Grid(row_spacing=6, column_spacing=6)
for top, (text, *fields) in enumerate([("Name:", prefix, name), ("Title:", title), ("Copies:", copies)]):
    grid.attach(Gtk.Label(label=text, mnemonic_widget=fields[-1]), 0, top, 1, 1)
    for left, field in enumerate(fields, 1):
        grid.attach(field, left, top, 1, 1)
grid.attach(urgent, 1, 3, 1, 1)
window = Gtk.Window(title="Form")
window.add(grid)
window.show_all()
Gtk.main()
