"""A list in GTK 4 whose field is busy for a while after each Return, or for good at `Stop`.

A popover with a field opens above its rows, and the last row holds a form.
"""

import gi

gi.require_version("Gtk", "4.0")
from gi.repository import GLib, Gtk


def finish_saving():
    new.set_text("")
    new.set_sensitive(True)
    new.grab_focus()


def save(_):
    print("added", new.get_text(), flush=True)
    new.set_sensitive(False)
    if new.get_text() != "Stop":
        GLib.timeout_add(200, finish_saving)


def left(widget):
    widget.set_halign(Gtk.Align.START)
    return widget


def column(*children):
    box = Gtk.Box(orientation=Gtk.Orientation.VERTICAL, spacing=6)
    for child in children:
        box.append(child)
    return box


new = Gtk.Entry(placeholder_text="New task")
new.connect("activate", save)
name = Gtk.Entry()
name.connect("changed", lambda _: print("name", name.get_text(), flush=True))
menu = Gtk.MenuButton(label="More", popover=Gtk.Popover(child=column(Gtk.Label(label="List name"), name)))

date = Gtk.Button(label="Not set")
date.connect("clicked", lambda _: print("date pressed", flush=True))
date_label = Gtk.Label(label="Due _Date", use_underline=True, mnemonic_widget=date)
done = Gtk.CheckButton()
done.connect("toggled", lambda _: print("done", flush=True))
expanded = Gtk.ListBoxRow(child=column(done, left(date_label), left(date), Gtk.Box(height_request=200)))
expanded.update_property([Gtk.AccessibleProperty.LABEL], ["Due Date"])
rows = Gtk.ListBox(width_request=600)
for number in range(4):
    rows.append(Gtk.Label(label=f"Task {number}", height_request=40, xalign=1))
rows.append(expanded)
Gtk.Window(title="Form", child=column(new, left(menu), rows)).present()
GLib.MainLoop().run()
