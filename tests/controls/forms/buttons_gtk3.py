"""Labels that are followed by buttons in GTK 3, in a dialog over a window whose label starts like one of them."""

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk

families = Gtk.Menu()
choice, face = Gtk.Label(label="Sans"), Gtk.Box(spacing=20)
face.add(choice)
face.pack_end(Gtk.Arrow(arrow_type=Gtk.ArrowType.DOWN), False, False, 0)
family = Gtk.MenuButton(child=face, popup=families)
for name in ["Monospace", "Serif"]:
    item = Gtk.MenuItem(label=name, visible=True)
    item.connect("activate", lambda it: choice.set_label(it.get_label()))
    families.append(item)

form = Gtk.Grid(column_spacing=20, row_spacing=10, margin=20)
rows = {
    "Family:": [family],
    "Mode:": [Gtk.ToggleButton(label="Custom"), Gtk.ToggleButton(label="Manual", active=True)],
    "Cache:": [Gtk.Button(label="Clear")],
    "Width in pixels:": [Gtk.Entry(text="800")],
}
for top, (title, buttons) in enumerate(rows.items()):
    for left, part in enumerate([Gtk.Label(label=title), *buttons]):
        form.attach(part, left, top, 1, 1)

size = Gtk.Box(spacing=20, margin=20, valign=Gtk.Align.START)
for part in [Gtk.Label(label="Cache size:"), Gtk.Entry(text="12"), Gtk.Label(label="Width:")]:
    size.add(part)
window = Gtk.Window(title="Form", child=size, default_width=600, default_height=500)
window.show_all()
Gtk.Window(title="Preferences", child=form, transient_for=window, modal=True).show_all()
Gtk.main()
