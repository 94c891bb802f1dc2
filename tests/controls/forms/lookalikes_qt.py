"""Panes in Qt in which the first match is the wrong one. It prints what happens to it."""

from qt_binding import QtWidgets


def report(*words: object) -> None:
    print(*words, flush=True)


def pane(title: str, rows: list[tuple[str, QtWidgets.QWidget]]) -> QtWidgets.QGroupBox:
    content, area = QtWidgets.QWidget(), QtWidgets.QScrollArea(widgetResizable=True)
    form = QtWidgets.QFormLayout(content)
    for label, widget in rows:
        form.addRow(label, widget)
    area.setWidget(content)
    area.setFixedSize(420, 160)
    group = QtWidgets.QGroupBox(title)
    QtWidgets.QVBoxLayout(group).addWidget(area)
    return group


def limit() -> QtWidgets.QSpinBox:
    box = QtWidgets.QSpinBox(value=50)
    box.valueChanged.connect(lambda value: report("limit", value))
    return box


def deleter(name: str) -> QtWidgets.QPushButton:
    return QtWidgets.QPushButton("Delete", clicked=lambda: report("deleted", name))


app = QtWidgets.QApplication(["form"])
window = QtWidgets.QWidget(windowTitle="Form")
column = QtWidgets.QVBoxLayout(window)
column.addWidget(QtWidgets.QLabel("Proxy"))
for place, name in enumerate(("Search", "", ""), 1):
    field = QtWidgets.QLineEdit(accessibleName=name)
    field.textChanged.connect(lambda text, place=place: report("field", place, text))
    column.addWidget(field)
column.addWidget(pane("Settings", [(name, limit()) for name in ["Limit"] * 12 + ["Proxy"]]))
files = ["report.pdf old", *["notes"] * 10, "report.pdf"]
column.addWidget(pane("Files", [(name, deleter(name)) for name in files]))
window.show()
app.exec()
