"""A list whose rows have check boxes, and a dialog with a header bar, in GTK 3. It prints what happens to it."""

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk


def toggle(_, path):
    rows[path][0] = not rows[path][0]
    print(rows[path][1], rows[path][0], flush=True)


def show_options(_):
    dialog = Gtk.Window(transient_for=window, title="Options", default_width=300, default_height=150)
    dialog.set_titlebar(Gtk.HeaderBar(title="Options", show_close_button=True))
    dialog.connect("destroy", lambda _: print("closed", flush=True))
    dialog.show_all()


rows = Gtk.ListStore(bool, str)
for name in ["Spaces", "Comments", "Blank lines"]:
    rows.append([False, name])
box = Gtk.CellRendererToggle()
box.connect("toggled", toggle)
view = Gtk.TreeView(model=rows)
view.append_column(Gtk.TreeViewColumn("Active", box, active=0))
view.append_column(Gtk.TreeViewColumn("Filter", Gtk.CellRendererText(), text=1))
options = Gtk.Button(label="Options")
options.connect("clicked", show_options)
content = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
content.add(view)
content.add(options)
window = Gtk.Window(title="Form", child=content, default_width=400)
window.set_titlebar(Gtk.HeaderBar(title="Form", show_close_button=True))
window.show_all()
Gtk.main()
