"""A field with completions, and a button, in GTK 3. It prints what happens to it."""

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk

cities = Gtk.ListStore(str)
for name in ["Paris, France", "Paris, Texas"]:
    cities.append([name])
city = Gtk.Entry(completion=Gtk.EntryCompletion(model=cities))
city.get_completion().set_text_column(0)
send = Gtk.Button(label="Send")
send.connect("clicked", lambda _: print("sent", city.get_text(), flush=True))
grid = Gtk.Grid(column_spacing=100)
grid.add(city)
grid.add(send)
Gtk.Window(title="Form", child=grid, default_height=200).show_all()
Gtk.main()
