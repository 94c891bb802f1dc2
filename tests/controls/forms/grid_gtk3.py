"""Fields with hints above a scrolled grid, in GTK 3. It prints what happens to it."""

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk


def field(name, **properties):
    entry = Gtk.Entry(hexpand=True, **properties)
    entry.connect("changed", lambda _: entry.get_text() and print(name, entry.get_text(), flush=True))
    return entry


box = Gtk.Box(orientation=Gtk.Orientation.VERTICAL, spacing=8)
box.add(field("Task", placeholder_text="New task"))
box.add(field("Plain", text="Credit"))
greyed, style = field("Debit", text="Debit"), Gtk.CssProvider()
style.load_from_data(b"entry { color: #bbb; }")
greyed.get_style_context().add_provider(style, Gtk.STYLE_PROVIDER_PRIORITY_APPLICATION)
box.add(greyed)
box.add(field("Hint", placeholder_text="Bank"))
box.add(field("Untitled"))
switch = Gtk.Box(spacing=8)
switch.add(Gtk.Label(label="Notifications"))
switch.add(Gtk.CheckButton(label="Enabled"))
box.add(switch)
grid = Gtk.Grid(row_spacing=6, column_spacing=6)
names = ["BANK", "Code", "Street", "Town", "Phone", "Fax", "Contact", "Website"]
for top, name in enumerate(names):
    grid.attach(Gtk.Label(label=f"{name}:"), 0, top, 1, 1)
for top, name in enumerate(names):
    grid.attach(field(name), 1, top, 1, 1)
grid.attach(Gtk.Label(label="Token:"), 0, 20, 1, 1)
grid.attach(field("Token", visibility=False, sensitive=False), 1, 20, 1, 1)
sync = Gtk.CheckButton()
sync.connect("toggled", lambda _: print("synced", flush=True))
grid.attach(Gtk.Label(label="Sync:"), 0, 21, 1, 1)
grid.attach(sync, 1, 21, 1, 1)
pane = Gtk.ScrolledWindow(min_content_height=90, min_content_width=400)
pane.add(grid)
box.add(pane)
window = Gtk.Window(title="Form")
window.add(box)
window.show_all()
Gtk.main()
