"""A Qt app that lives in the tray, and prints what is done to it. Each argument is the tooltip of one icon."""

import os
import sys

from qt_binding import QtGui, QtWidgets


def say(text: str) -> None:
    print(text, flush=True)


def add(menu: QtWidgets.QMenu, label: str, tooltip: str) -> None:
    menu.addAction(label).triggered.connect(lambda: say(f"{tooltip}: {label.replace('&', '')}"))


def make_icon(tooltip: str) -> QtWidgets.QSystemTrayIcon:
    picture = QtGui.QPixmap(24, 24)
    picture.fill(QtGui.QColor("red"))
    icon = QtWidgets.QSystemTrayIcon(QtGui.QIcon(picture), app)
    icon.setToolTip(tooltip)
    menu = QtWidgets.QMenu()
    menus.append(menu)
    add(menu, "Open folder", tooltip)
    add(menu, "Upload", tooltip)
    menu.actions()[-1].setEnabled(False)
    mode = menu.addMenu("&Mode")
    add(mode, "Fast", tooltip)
    add(mode, "Slow", tooltip)
    mode.actions()[-1].setCheckable(True)
    mode.actions()[-1].setChecked(True)
    menu.addSeparator()
    menu.addAction("Leave", app.quit)
    icon.setContextMenu(menu)
    icon.activated.connect(lambda reason: activate(tooltip, reason))
    icon.show()
    return icon


def activate(tooltip: str, reason: QtWidgets.QSystemTrayIcon.ActivationReason) -> None:
    if reason == QtWidgets.QSystemTrayIcon.ActivationReason.Trigger:
        say(f"{tooltip}: activated")
        QtWidgets.QMessageBox.information(None, "Status", "All is well")


app = QtWidgets.QApplication(["tray"])
app.setQuitOnLastWindowClosed(False)
menus: list[QtWidgets.QMenu] = []
icons = [make_icon(tooltip) for tooltip in sys.argv[1:]]
# PyQt 5 can crash while Python destroys the widgets of an embedded icon.
os._exit(app.exec())
