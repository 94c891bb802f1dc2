"""Controls in Qt whose label is not simply before them. It prints what happens to it."""

from qt_binding import QtCore, QtGui, QtWidgets


def row(*widgets):
    layout = QtWidgets.QHBoxLayout()
    for widget in widgets:
        layout.addSpacing(widget) if isinstance(widget, int) else layout.addWidget(widget)
    layout.addStretch()
    return layout


def field(name, **properties):
    return QtWidgets.QLineEdit(textEdited=lambda text: print(name, text, flush=True), **properties)


def combo(name, choices):
    box = QtWidgets.QComboBox()
    box.addItems(choices)
    box.currentTextChanged.connect(lambda text: print(name, text, flush=True))
    return box


class UnlistedField(QtWidgets.QWidget):
    def paintEvent(self, event):
        painter = QtGui.QPainter(self)
        painter.fillRect(self.rect(), QtGui.QColor("#ccc"))
        painter.drawText(10, 18, "Find")


# Qt 6 would print a warning for each request that it cannot serve.
QtCore.QLoggingCategory.setFilterRules("qt.accessibility.atspi=false")
app = QtWidgets.QApplication(["form"])
window = QtWidgets.QWidget(windowTitle="Form")
form, columns = QtWidgets.QFormLayout(), QtWidgets.QHBoxLayout(window)
columns.addLayout(form)
columns.addWidget(QtWidgets.QPushButton("Preview", minimumHeight=560))
form.setContentsMargins(0, 40, 0, 0)
form.addRow(row(120, field("Right"), QtWidgets.QLabel("Right")))
group = QtWidgets.QGroupBox("Font")
inside = QtWidgets.QFormLayout(group)
inside.addRow(combo("Font", [f"Face {number}" for number in range(1, 61)]))
inside.addRow("Height:", field("Height"))
form.addRow(group)
form.addRow(row(QtWidgets.QCheckBox("Indicator"), 120, combo("Indicator", ["Circle", "Square"])))
form.addRow(field("Filter", placeholderText="Filter layers"))
form.addRow(
    QtWidgets.QLabel("Extension:"), QtWidgets.QCheckBox("Add it", toggled=lambda on: print("Extension", on, flush=True))
)
form.addRow(QtWidgets.QLabel("Startup:"), QtWidgets.QCheckBox("Show tips"))
form.addRow("", QtWidgets.QCheckBox("Reopen files"))
form.addRow(row(QtWidgets.QLabel("Left"), field("Left"), QtWidgets.QLabel("inches")))
form.addRow(QtWidgets.QLabel("Entries:"), QtWidgets.QLabel("2 files"))
form.addRow(row(260, QtWidgets.QPushButton("Apply", clicked=lambda: print("applied", flush=True))))
form.addRow(combo("Wide", ["This box lies under the whole width of the long list"]))
form.addRow(UnlistedField(minimumHeight=26))
form.addRow(QtWidgets.QPlainTextEdit("Draft", maximumHeight=50))
window.show()
app.exec()
