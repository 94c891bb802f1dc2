"""A popover menu with ticks, a switch and a colour button in GTK 3. It prints what happens to them."""

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gio, GLib, Gtk

actions = Gio.SimpleActionGroup()
menu = Gio.Menu()
for name, state in [("Smooth", True), ("Grid", False)]:
    action = Gio.SimpleAction.new_stateful(name, None, GLib.Variant("b", state))
    action.connect("notify::state", lambda it, _: print(it.get_name(), it.get_state(), flush=True))
    actions.add_action(action)
    menu.append(name, f"form.{name}")
actions.add_action(Gio.SimpleAction.new_stateful("end", GLib.VariantType("s"), GLib.Variant("s", "Arrow")))
for name in ["Arrow", "Line"]:
    menu.append(name, f"form.end::{name}")
switch = Gtk.Switch(halign=Gtk.Align.START)
switch.connect("notify::active", lambda *_: print("zoom", switch.get_active(), flush=True))
colour = Gtk.Button(width_request=150)
colour.connect("clicked", lambda _: print("colour", flush=True))
grid = Gtk.Grid(row_spacing=8, column_spacing=8, margin=8)
grid.attach(Gtk.MenuButton(label="Options", menu_model=menu), 0, 0, 2, 1)
for row, (text, control) in enumerate([("Zoom", switch), ("Colour", colour)], 1):
    grid.attach(Gtk.Label(label=text), 0, row, 1, 1)
    grid.attach(control, 1, row, 1, 1)
grid.attach(Gtk.Expander(label="More", child=Gtk.Label(label="Nothing")), 0, 3, 2, 1)
window = Gtk.Window(title="Form", child=grid, default_height=300)
window.insert_action_group("form", actions)
window.show_all()
Gtk.main()
