"""Combo boxes that can be typed into, in Qt. One gives the focus away as its text changes. It prints what happens."""

from qt_binding import QtWidgets


def box(choices):
    combo = QtWidgets.QComboBox(editable=True)
    combo.addItems(choices)
    combo.activated.connect(lambda index: print("chose", combo.itemText(index), flush=True))
    return combo


app = QtWidgets.QApplication(["form"])
window = QtWidgets.QWidget(windowTitle="Form")
layout = QtWidgets.QFormLayout(window)
page, font = QtWidgets.QLineEdit(), box(["Mono", "Sans", "Serif"])
font.editTextChanged.connect(lambda _: page.setFocus())
layout.addRow("Size", box(["12", "24", "48"]))
layout.addRow("Font", font)
layout.addRow("Page", page)
layout.addRow(
    QtWidgets.QPushButton("Show", shortcut="F2", clicked=lambda: print("page", repr(page.text()), flush=True))
)
layout.addRow(QtWidgets.QPushButton("Next", shortcut="Alt+Down", clicked=lambda: print("next", flush=True)))
window.show()
app.exec()
