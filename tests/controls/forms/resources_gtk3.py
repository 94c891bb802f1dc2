"""A table with a drop-down and a box in later cells, and a switch with a name of its own, in GTK 3."""

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk


def store(path, column, value):
    rows[path][column] = value
    print(rows[path][0], value, flush=True)


rows, kinds = Gtk.ListStore(str, str, bool), Gtk.ListStore(str)
for name in ["Timber", "Nails"]:
    rows.append([name, "Work", False])
for name in ["Work", "Material"]:
    kinds.append([name])
kind = Gtk.CellRendererCombo(model=kinds, text_column=0, editable=True, has_entry=False)
kind.connect("edited", lambda _, path, text: store(path, 1, text))
box = Gtk.CellRendererToggle()
box.connect("toggled", lambda _, path: store(path, 2, not rows[path][2]))
view = Gtk.TreeView(model=rows)
view.append_column(Gtk.TreeViewColumn("Name", Gtk.CellRendererText(), text=0))
assigned = Gtk.TreeViewColumn("Assigned", box, active=2)
assigned.set_min_width(220)
view.append_column(assigned)
view.append_column(Gtk.TreeViewColumn("Type", kind, text=1))

switch = Gtk.Switch()
switch.get_accessible().set_name("Location bookmarked")
switch.connect("notify::active", lambda *_: print("Bookmark", switch.get_active(), flush=True))
setting = Gtk.Box(margin=8)
setting.add(Gtk.Label(label="Bookmark this location"))
setting.pack_end(switch, False, False, 0)
page = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
page.add(setting)
page.add(view)
Gtk.Window(title="Form", child=page, default_width=400, default_height=250).show_all()
Gtk.main()
