"""Labels that have two controls, or a button, in Qt. It prints what happens to it."""

from qt_binding import QtCore, QtWidgets


def row(*widgets):
    layout = QtWidgets.QHBoxLayout()
    for widget in widgets:
        layout.addWidget(widget)
    layout.addStretch()
    return layout


def spin_box(name):
    box = QtWidgets.QSpinBox()
    box.valueChanged.connect(lambda value: print(name, value, flush=True))
    return box


app = QtWidgets.QApplication(["form"])
window = QtWidgets.QWidget(windowTitle="Form")
form = QtWidgets.QFormLayout(window)
page, slider, title = spin_box("Page"), QtWidgets.QSlider(QtCore.Qt.Orientation.Horizontal), QtWidgets.QLabel("Page:")
page.valueChanged.connect(slider.setValue)
title.setBuddy(page)
form.addRow(title)
form.addRow(row(slider, page))
advance = QtWidgets.QCheckBox(toggled=lambda is_on: print("Advance", is_on, flush=True))
form.addRow("Advance:", row(advance, spin_box("Advance")))
form.addRow("Colour:", QtWidgets.QPushButton(clicked=lambda: print("Colour pressed", flush=True)))
form.addRow("Folder:", row(QtWidgets.QPushButton("Erase")))
far = row(QtWidgets.QCheckBox())
far.addSpacing(200)
far.addWidget(QtWidgets.QLineEdit())
form.addRow("Verbose:", far)
form.addRow(row(QtWidgets.QLabel("Search"), QtWidgets.QPushButton("Search")))
form.addRow(QtWidgets.QLineEdit())
group = QtWidgets.QGroupBox("Appearance")
group.setLayout(row(QtWidgets.QLabel("Ink:"), QtWidgets.QPushButton(clicked=lambda: print("Ink pressed", flush=True))))
form.addRow(group)
for title, label, texts in [
    ("Delete", "Archive:", ["Delete"]),
    ("Backups", "Last backup: today", [""]),
    ("Printing", "Paper:", ["", ""]),
]:
    group = QtWidgets.QGroupBox(title)
    group.setLayout(row(QtWidgets.QLabel(label), *map(QtWidgets.QPushButton, texts)))
    form.addRow(group)
window.show()
app.exec()
