"""A form in GTK 3 or 4 that prints what happens to it. Usage: gtk.py 3|4"""

import sys

import gi

gi.require_version("Gtk", f"{sys.argv[1]}.0")
from gi.repository import Gio, GLib, Gtk

GTK3 = sys.argv[1] == "3"


def report(*words):
    print(*words, flush=True)


def add(box, widget):
    (box.add if GTK3 else box.append)(widget)
    return widget


def labelled(box, text, widget):
    add(box, Gtk.Label(label=text, use_underline=True, mnemonic_widget=widget))
    return add(box, widget)


def button(box, name, **properties):
    widget = add(box, Gtk.Button(**properties))
    widget.connect("clicked", lambda _: report("clicked", name))
    return widget


def menu(app):
    action = Gio.SimpleAction(name="export")
    action.connect("activate", lambda *_: report("clicked Export"))
    app.add_action(action)
    items, bar = Gio.Menu(), Gio.Menu()
    items.append("_Import", "app.missing")
    items.append("_Export", "app.export")
    recent = Gio.Menu()
    recent.append("Letter", "app.export")
    items.append_submenu("Recent", recent)
    bar.append_submenu("_File", items)
    return (Gtk.MenuBar if GTK3 else Gtk.PopoverMenuBar).new_from_model(bar)


def colours(names):
    if GTK3:
        combo = Gtk.ComboBoxText()
        for name in names:
            combo.append_text(name)
        combo.set_active(0)
    else:
        combo = Gtk.DropDown.new_from_strings(names)
    choice = "active" if GTK3 else "selected"
    combo.connect(f"notify::{choice}", lambda *_: report("colour", names[combo.get_property(choice)]))
    return combo


def long_list():
    rows = Gtk.ListStore(str)
    for number in range(20_000):
        rows.append([f"Row {number}"])
    view = Gtk.TreeView(model=rows, fixed_height_mode=True)
    column = Gtk.TreeViewColumn("Rows", Gtk.CellRendererText(), text=0)
    column.set_sizing(Gtk.TreeViewColumnSizing.FIXED)
    view.append_column(column)
    view.scroll_to_cell(Gtk.TreePath(9000), None, True, 0.5, 0)
    return Gtk.ScrolledWindow(child=view, min_content_height=100)


def build(app):
    box = Gtk.Box(orientation=Gtk.Orientation.VERTICAL, spacing=4)
    window = Gtk.ApplicationWindow(application=app, title="Form", child=box, default_width=400)
    window.set_titlebar(Gtk.HeaderBar(title="Form", show_close_button=True) if GTK3 else Gtk.HeaderBar())
    add(box, menu(app))
    labelled(box, "_Name", Gtk.Entry()).connect("changed", lambda entry: report("name", entry.get_text()))
    labelled(box, "_Secret", Gtk.Entry(visibility=False, text="hunter2"))
    labelled(box, "_Colour", colours(["Red", "Green", "Blue"]))
    volume = labelled(box, "_Volume", Gtk.Scale.new_with_range(Gtk.Orientation.HORIZONTAL, 0, 100, 1))
    volume.connect("value-changed", lambda _: report("volume", int(volume.get_value())))
    accept = add(box, Gtk.CheckButton(label="_Accept", use_underline=True))
    following = button(box, "Next", label="Ne_xt", use_underline=True, sensitive=False)
    accept.connect("toggled", lambda _: following.set_sensitive(accept.get_active()))
    refresh = button(box, "Refresh", child=Gtk.DrawingArea(height_request=16), tooltip_text="Refresh")
    twins = add(box, Gtk.Box())
    for which in ["first", "second"]:
        button(twins, f"the {which} Browse", label="Browse")
    if GTK3:
        add(box, long_list())
        window.show_all()
    else:
        refresh.update_property([Gtk.AccessibleProperty.LABEL], ["Refresh"])
    window.present()
    report("ready")


GLib.set_prgname("form")
application = Gtk.Application()
application.connect("activate", build)
application.run([])
