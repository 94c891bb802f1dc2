"""A button of which its pane shows only the top, in GTK 4. It prints whether the pane scrolled during a click on it."""

import gi

gi.require_version("Gtk", "4.0")
from gi.repository import GLib, Gtk

column = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
column.append(Gtk.Button(label="First", height_request=150))
button = Gtk.Button(label="Combine", height_request=70)
column.append(button)
column.append(Gtk.Box(height_request=300))
pane = Gtk.ScrolledWindow(child=column, min_content_height=200, min_content_width=200)
offsets = []
presses = Gtk.GestureClick(propagation_phase=Gtk.PropagationPhase.CAPTURE)
presses.connect("pressed", lambda *_: offsets.append(pane.get_vadjustment().get_value()))
pane.add_controller(presses)
button.connect("clicked", lambda _: print("scrolled first:", offsets[-1] > 0, flush=True))
Gtk.Window(title="Form", child=pane).present()
GLib.MainLoop().run()
