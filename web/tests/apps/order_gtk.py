"""A GTK 3 form with an accessibility tree. It appends what is done to it to the file in its first argument."""

import sys

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk


def log(*words):
    with open(sys.argv[1], "a") as file:
        print(*words, file=file)


def menu(items):
    made = Gtk.Menu()
    for name, submenu in items.items():
        item = Gtk.MenuItem(label=name, submenu=submenu and menu(submenu))
        if not submenu:
            item.connect("activate", lambda _, name=name: log("menu", name))
        made.append(item)
    return made


def button(label, act):
    made = Gtk.Button(label=label)
    made.connect("clicked", lambda _: act())
    return made


window = Gtk.Window(title="Order 1.2", default_width=420)
window.connect("destroy", Gtk.main_quit)
bar = Gtk.MenuBar()
bar.append(Gtk.MenuItem(label="File", submenu=menu({"Open": None, "Export": {"As text": None, "As sound": None}})))
name, password, folder = Gtk.Entry(), Gtk.Entry(visibility=False), Gtk.Entry(text="home")
gift, status = Gtk.CheckButton(label="Gift wrap"), Gtk.Label(label="Nothing sent")
amount = Gtk.Scale.new_with_range(Gtk.Orientation.HORIZONTAL, 0, 10, 1)


def send():
    log("sent", name.get_text(), password.get_text(), folder.get_text(), gift.get_active(), amount.get_value())
    status.set_text("Thank you")


grid = Gtk.Grid(row_spacing=8, column_spacing=12, margin=12)
for row, (label, field) in enumerate(
    {"Name:": name, "Password:": password, "Folder:": folder, "Amount:": amount}.items()
):
    field.set_hexpand(True)
    grid.attach(Gtk.Label(label=label, xalign=0), 0, row, 1, 1)
    grid.attach(field, 1, row, 1, 1)
for row, fruit in enumerate(["Apples", "Pears"], 4):
    grid.attach(Gtk.Label(label=fruit, xalign=0), 0, row, 1, 1)
    grid.attach(button("Remove", lambda fruit=fruit: log("removed", fruit)), 1, row, 1, 1)
grid.attach(gift, 0, 6, 1, 1)
grid.attach(button("Send", send), 1, 6, 1, 1)
grid.attach(status, 0, 7, 1, 1)
grid.attach(button("<img src=x onerror=alert(1)>", lambda: None), 1, 7, 1, 1)
box = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
box.add(bar)
box.add(grid)
window.add(box)
window.show_all()
Gtk.main()
