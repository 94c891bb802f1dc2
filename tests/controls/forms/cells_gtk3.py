"""A table of properties in GTK 3, of which the last cannot be edited. It prints each edit."""

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk

store = Gtk.ListStore(str, str, bool)
for row in [("Title", "", True), ("Creator", "Nobody", True), ("Pages", "12", False)]:
    store.append(row)


def edit(_, path, text):
    store[path][1] = text
    print(store[path][0], text, flush=True)


value = Gtk.CellRendererText()
value.connect("edited", edit)
table = Gtk.TreeView(model=store)
table.append_column(Gtk.TreeViewColumn("Property", Gtk.CellRendererText(), text=0))
table.append_column(Gtk.TreeViewColumn("Value", value, text=1, editable=2))
table.connect("row-activated", lambda *_: print("activated", flush=True))
window = Gtk.Window(title="Form", child=table, default_width=400)
window.show_all()
Gtk.main()
