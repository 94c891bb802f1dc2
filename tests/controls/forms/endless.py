"""A window whose accessibility tree has a cycle, unlimited depth, a huge name and absurd rectangles."""

import os

os.environ["NO_AT_BRIDGE"] = "1"

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gio, GLib, Gtk

ROOT = "/org/a11y/atspi/accessible/root"
FRAME, BUTTON, PANEL = 23, 43, 39
SHOWING_AND_ENABLED = 1 << 25 | 1 << 8
WIDTH, HEIGHT, MAX = 300, 200, 2**31 - 1

# A path's role, name, rectangle and children. Any other path is a panel with one more inside it.
KNOWN = {
    ROOT: (PANEL, "", (0, 0, 0, 0), ["/frame"]),
    "/frame": (FRAME, "Endless", (0, 0, WIDTH, HEIGHT), ["/frame", "/long", "/absurd", "/deep"]),
    "/long": (BUTTON, "x" * 1_000_000, (0, 0, 50, 20), ["/frame"]),
    "/absurd": (BUTTON, "Absurd", (MAX, -MAX, MAX, MAX), []),
}


def answer(bus, message, incoming):
    if not incoming or message.get_message_type() != Gio.DBusMessageType.METHOD_CALL:
        return message
    path = message.get_path()
    role, name, rect, children = KNOWN.get(path, (PANEL, "", (0, 0, 9, 9), [path + "x"]))
    body = {
        "Get": ("(v)", GLib.Variant("s", name)),
        "GetChildren": ("(a(so))", [(bus.get_unique_name(), child) for child in children]),
        "GetExtents": ("((iiii))", rect),
        "GetRole": ("(u)", role),
        "GetState": ("(au)", [SHOWING_AND_ENABLED, 0]),
    }
    signature, value = body.get(message.get_member(), ("(b)", True))
    reply = Gio.DBusMessage.new_method_reply(message)
    reply.set_body(GLib.Variant(signature, (value,)))
    bus.send_message(reply, Gio.DBusSendMessageFlags.NONE)
    return None


session = Gio.bus_get_sync(Gio.BusType.SESSION)
launcher = ("org.a11y.Bus", "/org/a11y/bus", "org.a11y.Bus")
(address,) = session.call_sync(*launcher, "GetAddress", None, None, Gio.DBusCallFlags.NONE, -1)
flags = Gio.DBusConnectionFlags.AUTHENTICATION_CLIENT | Gio.DBusConnectionFlags.MESSAGE_BUS_CONNECTION
connection = Gio.DBusConnection.new_for_address_sync(address, flags)
connection.add_filter(answer)
Gtk.Window(title="Endless", decorated=False, default_width=WIDTH, default_height=HEIGHT).show()
Gtk.main()
