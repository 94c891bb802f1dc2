"""Panes, tabs, dialogs and a popover in GTK 3 or 4. It prints what happens to it. Usage: settings_gtk.py 3|4"""

import sys

import gi

gi.require_version("Gtk", f"{sys.argv[1]}.0")
from gi.repository import GLib, Gtk

GTK3 = sys.argv[1] == "3"


def column(*widgets: Gtk.Widget) -> Gtk.Box:
    box = Gtk.Box(orientation=Gtk.Orientation.VERTICAL, spacing=4)
    for widget in widgets:
        (box.add if GTK3 else box.append)(widget)
    if GTK3:
        box.show_all()
    return box


def button(name: str) -> Gtk.Button:
    widget = Gtk.Button(label=name)
    widget.connect("clicked", lambda _: print("clicked", name, flush=True))
    return widget


def opener(name: str, title: str, *, modal: bool) -> Gtk.Button:
    def show(_: Gtk.Button) -> None:
        inside = button(f"In {title}")
        if GTK3 and not modal:
            inside.set_tooltip_text("A long hint, which covers much of the form\n" * 12)
        Gtk.Window(title=title, modal=modal, transient_for=window, child=column(inside)).present()

    widget = button(name)
    widget.connect("clicked", show)
    return widget


def message(_: Gtk.Button) -> None:
    box = Gtk.MessageDialog(title="Confirm", text="Send?", buttons=Gtk.ButtonsType.YES_NO, transient_for=window)
    box.connect("response", lambda _, answer: print("answered", Gtk.ResponseType(answer).value_nick, flush=True))
    box.connect("response", lambda *_: box.destroy())
    box.present()


def table() -> Gtk.ScrolledWindow:
    rows = Gtk.ListStore(str)
    for number in range(1, 21):
        rows.append([f"Row {number}"])
    view = Gtk.TreeView(model=rows, activate_on_single_click=True)
    view.append_column(Gtk.TreeViewColumn("Rows", Gtk.CellRendererText(), text=0))
    view.connect("row-activated", lambda _, path, __: print("clicked", rows[path][0], flush=True))
    return Gtk.ScrolledWindow(child=view, min_content_height=100)


save = button("Save")
city = Gtk.Entry()
if GTK3:
    save.get_accessible().set_description("Writes the file")
    save.get_accessible().set_accessible_id("save")
else:
    save.update_property([Gtk.AccessibleProperty.DESCRIPTION], ["Writes the file"])
send = button("Send")
send.connect("clicked", message)
tabs = Gtk.Notebook()
tabs.append_page(column(button("On first")), Gtk.Label(label="First"))
tabs.append_page(column(button("On second")), Gtk.Label(label="Second"))
popover = Gtk.Popover(child=column(Gtk.Entry(), button("Rename"), button("Remove")))
locked = column(button("Locked"))
locked.set_sensitive(False)
content = column(
    Gtk.ScrolledWindow(child=column(*(button(f"Item {number}") for number in range(1, 31))), min_content_height=100),
    save,
    Gtk.Label(label="_City", use_underline=True, mnemonic_widget=city),
    city,
    Gtk.CheckButton(label="Everything", inconsistent=True),
    Gtk.ToggleButton(label="Bold", active=True),
    locked,
    tabs,
    Gtk.MenuButton(label="More", popover=popover),
    opener("Ask", "Question", modal=True),
    opener("Tools", "Toolbox", modal=False),
    send,
    *([table()] if GTK3 else []),
)
window = Gtk.Window(title="Form", child=content, default_width=400)
window.present()
GLib.MainLoop().run()
