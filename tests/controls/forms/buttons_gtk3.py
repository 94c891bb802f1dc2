"""Labels that are followed by buttons in GTK 3, in a dialog over a window whose label starts like one of them."""

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk

families = Gtk.Menu()
family = Gtk.MenuButton(label="Sans", popup=families)
for name in ["Monospace", "Serif"]:
    item = Gtk.MenuItem(label=name, visible=True)
    item.connect("activate", lambda it: family.set_label(it.get_label()))
    families.append(item)

form = Gtk.Grid(column_spacing=20, row_spacing=10, margin=20)
rows = {
    "Family:": [family],
    "Mode:": [Gtk.ToggleButton(label="Automatic"), Gtk.ToggleButton(label="Manual", active=True)],
    "Cache:": [Gtk.Button(label="Clear")],
}
for top, (title, buttons) in enumerate(rows.items()):
    for left, part in enumerate([Gtk.Label(label=title), *buttons]):
        form.attach(part, left, top, 1, 1)

size = Gtk.Box(spacing=20, margin=20, valign=Gtk.Align.START)
size.add(Gtk.Label(label="Cache size:"))
size.add(Gtk.Entry(text="12"))
window = Gtk.Window(title="Form", child=size, default_width=600, default_height=500)
window.show_all()
Gtk.Window(title="Preferences", child=form, transient_for=window, modal=True).show_all()
Gtk.main()
