"""An alert dialog of libadwaita with rows that have no text to confirm them by. It prints what happens to it."""

import gi

gi.require_version("Adw", "1")
gi.require_version("Gtk", "4.0")
from gi.repository import Adw, GLib, Gtk

Adw.init()
window = Adw.Window(title="Form", default_width=800, default_height=700)
rows = Gtk.ListBox(css_classes=["boxed-list"], selection_mode=Gtk.SelectionMode.NONE)
for title in ["Ink", "Paper"]:
    row, button = Adw.ActionRow(title=title), Gtk.Button(valign=Gtk.Align.CENTER)
    button.connect("clicked", lambda _, title=title: print("pressed", title, flush=True))
    row.add_suffix(button)
    rows.append(row)
window.present()
if hasattr(Adw, "AlertDialog"):
    dialog = Adw.AlertDialog(heading="Properties", extra_child=rows)
    dialog.add_response("close", "Close")
    dialog.present(window)
else:
    dialog = Adw.MessageDialog(heading="Properties", extra_child=rows, transient_for=window)
    dialog.add_response("close", "Close")
    dialog.present()
GLib.MainLoop().run()
