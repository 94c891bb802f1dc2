"""A tree with a column of check boxes and two of text, above an amount with direction marks, in GTK 3."""

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk


def toggle(_, path):
    rows[path][0] = not rows[path][0]
    print(rows[path][1], rows[path][0], flush=True)


rows = Gtk.TreeStore(bool, str, str)
assets = rows.append(None, [False, "Assets", "All"])
current = rows.append(assets, [False, "Current", "All"])
rows.append(current, [False, "Cash", "Cash"])
for number in range(30):
    rows.append(None, [False, f"Fund {number}", "Other"])
box = Gtk.CellRendererToggle()
box.connect("toggled", toggle)
view = Gtk.TreeView(model=rows)
view.append_column(Gtk.TreeViewColumn("Active", box, active=0))
for index, title in enumerate(["Account", "Description"], 1):
    view.append_column(Gtk.TreeViewColumn(title, Gtk.CellRendererText(), text=index))
view.set_expander_column(view.get_column(1))
view.expand_all()

total = Gtk.Box(spacing=4)
total.add(Gtk.Label(label="Present:"))
total.add(Gtk.Label(label="\u2066$182.30\u2069"))
lock = Gtk.ToggleButton(label="Lock")
lock.connect("toggled", lambda _: print("Lock", lock.get_active(), flush=True))
total.pack_end(lock, False, False, 0)
page = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
page.pack_start(Gtk.ScrolledWindow(child=view), True, True, 0)
page.add(total)
tabs = Gtk.Notebook()
tabs.append_page(page, Gtk.Label(label="Book"))
Gtk.Window(title="Form", child=tabs, default_width=400, default_height=290).show_all()
Gtk.main()
