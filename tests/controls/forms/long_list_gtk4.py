"""A long drop-down with a search field, and an icon, in GTK 4. It prints what happens to it."""

import gi

gi.require_version("Gtk", "4.0")
from gi.repository import GLib, Gtk

units = Gtk.DropDown.new_from_strings([*(f"Unit {number}" for number in range(1, 21)), "Metres (SI)"])
units.set_expression(Gtk.PropertyExpression.new(Gtk.StringObject, None, "string"))
units.set_enable_search(True)
units.connect("notify::selected", lambda *_: print("chose", units.get_selected_item().get_string(), flush=True))
clear = Gtk.Button(icon_name="edit-clear-symbolic")
clear.update_property([Gtk.AccessibleProperty.LABEL], ["Clear all [Ctrl+L]"])
clear.connect("clicked", lambda _: print("cleared", flush=True))
row = Gtk.Box(spacing=200)
row.append(units)
row.append(clear)
Gtk.Window(title="Form", child=row).present()
GLib.MainLoop().run()
