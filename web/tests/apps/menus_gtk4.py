"""A GTK 4 popover menu that holds buttons. It writes the pressed one to the file in its first argument."""

import sys
from pathlib import Path

import gi

gi.require_version("Gtk", "4.0")
from gi.repository import Gio, GLib, Gtk

Gtk.init()
model, custom, buttons = Gio.Menu(), Gio.MenuItem(), Gtk.Box(spacing=30)
custom.set_attribute_value("custom", GLib.Variant("s", "zoom"))
model.append_item(custom)
model.append("Print")
for name in ["Smaller", "Larger"]:
    button = Gtk.Button(label=name)
    button.connect("clicked", lambda _, name=name: Path(sys.argv[1]).write_text(name))
    buttons.append(button)
popover = Gtk.PopoverMenu.new_from_model(model)
popover.add_child(buttons, "zoom")
opener = Gtk.MenuButton(label="Options", popover=popover, valign=Gtk.Align.START, halign=Gtk.Align.CENTER)
Gtk.Window(title="Menus", child=opener, default_width=400, default_height=300).present()
GLib.MainLoop().run()
