"""Menu items with the name of their shortcut or their submenu, in GTK 3. It prints when one is chosen."""

import gi

gi.require_version("Gdk", "3.0")
gi.require_version("Gtk", "3.0")
from gi.repository import Gdk, Gtk

window = Gtk.Window(title="Form", default_height=200)
keys = Gtk.AccelGroup()
window.add_accel_group(keys)
delete = Gtk.MenuItem(label="Delete")
delete.add_accelerator("activate", keys, Gdk.KEY_Delete, 0, Gtk.AccelFlags.VISIBLE)
delete.connect("activate", lambda _: print("deleted", flush=True))
action = Gtk.MenuItem(label="Action", submenu=Gtk.Menu())
action.get_submenu().append(Gtk.MenuItem(label="Extract all files to a folder"))
action.get_submenu().append(delete)
options, inner = Gtk.MenuItem(label="Options", submenu=Gtk.Menu()), Gtk.MenuItem(label="Options")
inner.connect("activate", lambda _: print("options", flush=True))
options.get_submenu().append(inner)
action.get_submenu().append(options)
bar = Gtk.MenuBar(valign=Gtk.Align.START)
bar.append(action)
window.add(bar)
window.show_all()
Gtk.main()
