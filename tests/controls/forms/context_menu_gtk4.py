"""A context menu in GTK 4 that opens at the press and under the pointer, as one does near the screen's edge."""

import gi

gi.require_versions({"Gdk": "4.0", "Gtk": "4.0"})
from gi.repository import Gdk, GLib, Gtk


def open_menu(_gesture, _count, x, y):
    anchor = Gdk.Rectangle()
    anchor.x, anchor.y, anchor.width, anchor.height = int(x), int(y) - 20, 1, 1
    menu.set_pointing_to(anchor)
    menu.popup()


def choose(item):
    print("chose", item.get_label(), flush=True)
    menu.popdown()


items = Gtk.Box(orientation=Gtk.Orientation.VERTICAL, margin_top=40)
for name in ["Duplicate", "Rename"]:
    item = Gtk.Button(label=name)
    item.connect("clicked", choose)
    items.append(item)
document = Gtk.Label(label="Document", width_request=400, height_request=300)
menu = Gtk.Popover(child=items, has_arrow=False)
menu.set_parent(document)
presses = Gtk.GestureClick(button=3)
presses.connect("pressed", open_menu)
document.add_controller(presses)
Gtk.Window(title="Form", child=document).present()
GLib.MainLoop().run()
