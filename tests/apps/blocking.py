"""A window whose handlers block its event loop. Usage: blocking.py tk|gtk|qt

Save sleeps for 0.6 s and then shows "Written". Stall sleeps until the file `release` exists, and then shows "Failure".
"""

import os
import sys
import time


def save():
    time.sleep(0.6)
    return "Written"


def stall():
    print("stalled", flush=True)
    while not os.path.exists("release"):
        time.sleep(0.5)
    return "Failure"


HANDLERS = {"Save": save, "Stall": stall}


def run_tk():
    import tkinter as tk

    root = tk.Tk()
    label = tk.Label(root, text="Ready", width=30)
    label.pack(pady=20)
    for name, handler in HANDLERS.items():
        tk.Button(root, text=name, command=lambda handler=handler: label.config(text=handler())).pack(pady=10)
    root.mainloop()


def run_gtk():
    import gi

    gi.require_version("Gtk", "3.0")
    from gi.repository import GLib, Gtk

    box, label = Gtk.Box(spacing=20), Gtk.Label(label="Ready", width_chars=20)
    box.add(label)
    for name, handler in HANDLERS.items():
        button = Gtk.Button(label=name)
        # Deferred, so that it runs after the answer to any ping that came with the click.
        button.connect("clicked", lambda _, handler: GLib.idle_add(lambda: label.set_text(handler())), handler)
        box.add(button)
    Gtk.Settings.get_default().set_property("gtk-enable-animations", False)
    Gtk.Window(child=box, border_width=20).show_all()
    Gtk.main()


def run_qt():
    from qt_binding import QtWidgets

    app, window = QtWidgets.QApplication([]), QtWidgets.QWidget()
    row, label = QtWidgets.QHBoxLayout(window), QtWidgets.QLabel("Ready", minimumWidth=150)
    row.addWidget(label)
    for name, handler in HANDLERS.items():
        row.addWidget(QtWidgets.QPushButton(name, clicked=lambda _, handler=handler: label.setText(handler())))
    window.show()
    app.exec()


{"tk": run_tk, "gtk": run_gtk, "qt": run_qt}[sys.argv[1]]()
