"""A GTK 3 app that lives in the tray, and prints what is done to it. The argument is `indicator` or `status-icon`."""

import sys
import warnings

import gi

gi.require_version("Gtk", "3.0")
gi.require_version("AyatanaAppIndicator3", "0.1")
from gi.repository import AyatanaAppIndicator3, Gtk  # noqa: E402

warnings.simplefilter("ignore", DeprecationWarning)


def add(menu: Gtk.Menu, item: Gtk.MenuItem) -> Gtk.MenuItem:
    menu.append(item)
    item.connect("activate", lambda _: item.get_submenu() or print(f"Sync: {item.get_label()}", flush=True))
    return item


menu, mode = Gtk.Menu(), Gtk.Menu()
add(menu, Gtk.MenuItem(label="Open folder"))
add(menu, Gtk.MenuItem(label="Upload", sensitive=False))
add(menu, Gtk.MenuItem(label="Mode")).set_submenu(mode)
add(mode, Gtk.MenuItem(label="Fast"))
add(mode, Gtk.CheckMenuItem(label="Slow", active=True))
leave = Gtk.MenuItem(label="Leave")
leave.connect("activate", Gtk.main_quit)
menu.append(leave)
menu.show_all()

if sys.argv[1] == "indicator":
    icon = AyatanaAppIndicator3.Indicator.new("Sync", "folder", AyatanaAppIndicator3.IndicatorCategory.OTHER)
    icon.set_menu(menu)
    icon.set_status(AyatanaAppIndicator3.IndicatorStatus.ACTIVE)
else:
    icon = Gtk.StatusIcon(icon_name="folder", title="Sync")
    icon.connect("activate", lambda _: print("Sync: activated", flush=True))
    place = Gtk.StatusIcon.position_menu
    icon.connect("popup-menu", lambda _, button, time: menu.popup(None, None, place, icon, button, time))
Gtk.main()
