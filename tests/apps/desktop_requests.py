"""Asks something of the desktop in the way that the first argument names. The second is a text or a URL."""

import sys
import webbrowser

from gi.repository import Gio, GLib

loop = GLib.MainLoop()
bus = Gio.bus_get_sync(Gio.BusType.SESSION)
PORTAL = "org.freedesktop.portal"


def call_portal(interface: str, method: str, signature: str, *arguments: object) -> None:
    place = (f"{PORTAL}.Desktop", "/org/freedesktop/portal/desktop", f"{PORTAL}.{interface}")
    bus.call_sync(*place, method, GLib.Variant(signature, arguments), None, Gio.DBusCallFlags.NONE, 60_000)


def on_response(*signal: GLib.Variant) -> None:
    code, results = signal[-1].unpack()
    print("response", code, *results.get("uris", []), flush=True)
    loop.quit()


def request(interface: str, method: str, text: str) -> None:
    bus.signal_subscribe(None, f"{PORTAL}.Request", "Response", None, None, Gio.DBusSignalFlags.NONE, on_response)
    call_portal(interface, method, "(ssa{sv})", "", text, {})
    loop.run()


way, text = sys.argv[1:]
if way == "glib-notification":
    app = Gio.Application(application_id="org.example.Requests")
    app.register()
    app.send_notification(None, Gio.Notification.new(text))
    loop.run()
elif way == "portal-notification":
    call_portal("Notification", "AddNotification", "(sa{sv})", "one", {"title": GLib.Variant("s", text)})
    loop.run()
elif way == "portal-file":
    request("FileChooser", "OpenFile", text)
elif way == "portal-url":
    request("OpenURI", "OpenURI", text)
elif way == "webbrowser":
    sys.exit(not webbrowser.open(text))
elif way == "qt":
    from qt_binding import QtCore, QtGui

    qt_app = QtGui.QGuiApplication(["requests"])
    QtGui.QDesktopServices.openUrl(QtCore.QUrl(text))
