"""A list whose rows have check boxes, in GTK 3. It prints what happens to it."""

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk


def toggle(_, path):
    rows[path][0] = not rows[path][0]
    print(rows[path][1], rows[path][0], flush=True)


rows = Gtk.ListStore(bool, str)
for name in ["Open files", "Comments", "Blank lines"]:
    rows.append([False, name])
box = Gtk.CellRendererToggle()
box.connect("toggled", toggle)
view = Gtk.TreeView(model=rows)
view.append_column(Gtk.TreeViewColumn("Active", box, active=0))
view.append_column(Gtk.TreeViewColumn("Filter", Gtk.CellRendererText(), text=1))
Gtk.Window(title="Form", child=view, default_width=400).show_all()
Gtk.main()
