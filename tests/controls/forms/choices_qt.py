"""A button that stays pressed, open lists, and labels far from their fields or tied to the wrong ones, in Qt."""

from qt_binding import QtWidgets


def spin_box(name):
    return QtWidgets.QSpinBox(valueChanged=lambda value: print(name, value, flush=True), keyboardTracking=False)


def add_row(*widgets):
    row = grid.rowCount()
    for column, widget in enumerate(widgets):
        if widget:
            grid.addWidget(widget, row, column)


app = QtWidgets.QApplication(["form"])
window = QtWidgets.QWidget(windowTitle="Form")
grid = QtWidgets.QGridLayout(window)
grid.setColumnMinimumWidth(0, 320)

approved = QtWidgets.QToolButton(text="Approved", checkable=True, checked=True)
approved.setMenu(QtWidgets.QMenu(approved))
approved.setPopupMode(QtWidgets.QToolButton.ToolButtonPopupMode.MenuButtonPopup)
approved.clicked.connect(lambda is_on: print("Approved", is_on, flush=True))
add_row(approved, QtWidgets.QPushButton("Send"))

add_row(QtWidgets.QCheckBox("Own width"), spin_box("Width"))
add_row(None, QtWidgets.QLabel("Copies"))
add_row(QtWidgets.QCheckBox("Collate"), spin_box("Copies"))

interval, wait = spin_box("Interval"), QtWidgets.QLabel("Wait")
wait.setBuddy(interval)
add_row(QtWidgets.QLabel("Interval"), interval)
add_row(wait, spin_box("Wait"))

language, title = QtWidgets.QComboBox(), QtWidgets.QLabel("Language:")
title.setBuddy(language)
add_row(title, language)

faces = QtWidgets.QListWidget(currentTextChanged=lambda text: print("Font", text, flush=True), maximumHeight=120)
faces.addItems([*(f"Face {number}" for number in range(40)), "Twin", "Twin"])
add_row(QtWidgets.QLabel("Font:"))
add_row(faces)
window.show()
app.exec()
