"""A form in GTK 3 that is checked at each key, and a window with no title of its own. It prints what happens."""

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk


def pick(_):
    hour = Gtk.Entry(width_chars=4)
    hour.connect("changed", lambda _: print("hour", hour.get_text(), flush=True))
    row = Gtk.Box(spacing=10, margin=10)
    row.add(Gtk.Label(label="Hour"))
    row.add(hour)
    time = Gtk.Expander(label="Hours and minutes", expanded=True, child=row)
    Gtk.Window(child=time, decorated=False, modal=True, transient_for=window).show_all()


GLib.set_prgname("Form")
GLib.set_application_name("Form")
name, button = Gtk.Entry(), Gtk.Button(label="Pick", sensitive=False)
name.connect("key-release-event", lambda *_: button.set_sensitive(bool(name.get_text())))
button.connect("clicked", pick)
grid = Gtk.Grid(column_spacing=20, margin=20)
for part in [Gtk.Label(label="Name"), name, button]:
    grid.add(part)
window = Gtk.Window(title="Form", child=grid)
window.show_all()
Gtk.main()
