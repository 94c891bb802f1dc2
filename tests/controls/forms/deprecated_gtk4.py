"""A dialog with the combo box and the completions that GTK 4 has deprecated. It prints what happens to it."""

import warnings

import gi

gi.require_version("Gtk", "4.0")
from gi.repository import GLib, Gtk

warnings.simplefilter("ignore", DeprecationWarning)
moves = Gtk.ComboBoxText()
for name in ["First move", "Second move", *(f"Opening {number}" for number in range(10, 60)), "Last move is 11"]:
    moves.append_text(name)
moves.set_active(0)
moves.connect("changed", lambda _: print("chose", moves.get_active_text(), flush=True))
cities = Gtk.ListStore(str)
for name in ["Paris, France", "Paris, Texas"]:
    cities.append([name])
city = Gtk.Entry(completion=Gtk.EntryCompletion(model=cities))
city.get_completion().set_text_column(0)
city.connect("activate", lambda _: print("entered", city.get_text(), flush=True))
send = Gtk.Button(label="Send")
send.connect("clicked", lambda _: print("sent", city.get_text(), flush=True))
row = Gtk.Box(spacing=60)
for part in [moves, city, send]:
    row.append(part)
dialog = Gtk.Dialog(title="Form", default_height=200)
dialog.get_content_area().append(row)
dialog.connect("response", lambda *_: print("cancelled", flush=True))
dialog.present()
GLib.MainLoop().run()
