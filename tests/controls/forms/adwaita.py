"""Rows and a dialog of libadwaita. It prints what happens to it."""

import gi

gi.require_version("Gtk", "4.0")
gi.require_version("Adw", "1")
from gi.repository import Adw, GLib, Gtk


def ask(_: Gtk.Button) -> None:
    # Since 1.5 a dialog is drawn inside its window.
    if hasattr(Adw, "AlertDialog"):
        dialog = Adw.AlertDialog(heading="Question")
        dialog.present(window)
    else:
        dialog = Adw.MessageDialog(heading="Question", transient_for=window)
        dialog.present()
    dialog.add_response("yes", "In Question")
    dialog.connect("response", lambda *_: print("clicked In Question", flush=True))


Adw.init()
colour = Adw.ComboRow(title="Colour", subtitle="Of the text", model=Gtk.StringList.new(["Red", "Green", "Blue"]))
colour.connect("notify::selected", lambda *_: print("colour", colour.get_selected_item().get_string(), flush=True))
if hasattr(Adw, "SwitchRow"):
    wrap = switch = Adw.SwitchRow(title="Wrap", subtitle="Of long lines", active=True)
else:
    switch = Gtk.Switch(active=True, valign=Gtk.Align.CENTER)
    wrap = Adw.ActionRow(title="Wrap", activatable_widget=switch)
    wrap.add_suffix(switch)
switch.connect("notify::active", lambda *_: print("wrap", switch.get_active(), flush=True))
advanced = Adw.ExpanderRow(title="Advanced")
advanced.add_row(Adw.ActionRow(title="Inner"))
number = Gtk.Adjustment(lower=1, upper=99, step_increment=1, value=2)
number.connect("value-changed", lambda _: print("copies", int(number.get_value()), flush=True))
if hasattr(Adw, "SpinRow"):
    copies = Adw.SpinRow(title="Copies", adjustment=number)
else:
    copies = Adw.ActionRow(title="Copies")
    copies.add_suffix(Gtk.SpinButton(adjustment=number, valign=Gtk.Align.CENTER))
asking = Gtk.Button(label="Ask")
asking.connect("clicked", ask)
group = Adw.PreferencesGroup(title="Text")
for row in [colour, copies, wrap, Adw.EntryRow(title="City"), advanced, asking]:
    group.add(row)
page = Adw.PreferencesPage()
page.add(group)
window = Adw.Window(title="Form", content=page, default_width=500, default_height=560)
window.present()
GLib.MainLoop().run()
