"""The field in Qt. With the argument `unlisted` it has no accessibility tree."""

import os
import sys

from field import DIALOG_TITLE, PILCROW, TITLE, Field
from qt_binding import QtCore, QtWidgets


class QtField(Field):
    def __init__(self) -> None:
        super().__init__()
        self.window = QtWidgets.QWidget()
        self.window.setWindowTitle(TITLE)
        self.entry = QtWidgets.QLineEdit(self.window)
        self.entry.resize(500, 40)
        self.entry.textChanged.connect(self.changed)
        self.entry.returnPressed.connect(lambda: self.entry.insert(PILCROW))
        self.window.show()
        self.menu = QtWidgets.QMenu(self.window)
        self.menu.addAction("Undo")
        self.dialog: QtWidgets.QDialog | None = None
        self.notifier = QtCore.QSocketNotifier(self.socket.fileno(), QtCore.QSocketNotifier.Type.Read)
        self.notifier.activated.connect(lambda _: self.receive())

    def reset(self) -> None:
        if self.dialog:
            self.dialog.hide()
            self.dialog.deleteLater()
            self.dialog = None
        self.menu.hide()
        self.window.show()
        self.entry.clear()
        QtWidgets.QApplication.sync()

    def hide(self) -> None:
        self.window.hide()

    def open_inside(self, action: str) -> None:
        if action == "completions":
            self.entry.setCompleter(QtWidgets.QCompleter(["abcde", "abcxy"], self.entry))
        else:
            self.menu.popup(self.entry.mapToGlobal(QtCore.QPoint(0, 40)))

    def open_dialog(self, is_modal: bool) -> None:
        self.dialog = QtWidgets.QDialog(self.window)
        self.dialog.setWindowTitle(DIALOG_TITLE)
        self.dialog.setModal(is_modal)
        QtWidgets.QLineEdit(self.dialog)
        self.dialog.show()


if "unlisted" in sys.argv:
    os.environ["DBUS_SESSION_BUS_ADDRESS"] = "disabled:"
application = QtWidgets.QApplication([])
application.setQuitOnLastWindowClosed(False)
field = QtField()
application.exec()
