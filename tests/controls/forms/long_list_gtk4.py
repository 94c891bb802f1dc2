"""A long drop-down, an icon, a rounded number and rows of three lines, in GTK 4. It prints what happens to it."""

import gi

gi.require_version("Gtk", "4.0")
from gi.repository import GLib, Gtk


def column(*widgets):
    box = Gtk.Box(orientation=Gtk.Orientation.VERTICAL, spacing=8)
    for widget in widgets:
        box.append(widget)
    return box


# Python cannot make the expression that a search needs.
DROP_DOWN = """<interface><object class="GtkDropDown" id="units"><property name="enable-search">1</property>
<property name="expression"><lookup type="GtkStringObject" name="string"/></property></object></interface>"""
model = Gtk.StringList.new([*(f"Unit {number}" for number in range(1, 21)), "Metres (SI)"])
builder = Gtk.Builder.new_from_string(DROP_DOWN, -1)
units = builder.get_object("units")
units.set_model(model)
units.connect("notify::selected", lambda *_: print("chose", units.get_selected_item().get_string(), flush=True))
clear = Gtk.Button(icon_name="edit-clear-symbolic")
clear.update_property([Gtk.AccessibleProperty.LABEL], ["Clear all [Ctrl+L]"])
clear.connect("clicked", lambda _: print("cleared", flush=True))
row = Gtk.Box(spacing=200)
row.append(units)
row.append(clear)
width = Gtk.SpinButton(adjustment=Gtk.Adjustment(value=14.800238, upper=100), digits=2)
cards = Gtk.ListBox()
for name in ["Bins", "Plants"]:
    switch = Gtk.CheckButton(halign=Gtk.Align.END)
    switch.connect("toggled", lambda _, name=name: print("ticked", name, flush=True))
    cards.append(column(switch, Gtk.Label(label="07\N{RATIO}30"), Gtk.Label(label=name)))
Gtk.Window(title="Form", child=column(row, width, cards)).present()
GLib.MainLoop().run()
