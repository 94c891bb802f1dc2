"""A table of properties and a long list with check boxes, in Qt. It prints each change."""

from qt_binding import QtCore, QtWidgets

Flag, Trigger = QtCore.Qt.ItemFlag, QtWidgets.QAbstractItemView.EditTrigger


def print_change(item):
    print("cell", item.row(), item.column(), item.text(), flush=True)


app = QtWidgets.QApplication(["form"])
table = QtWidgets.QTableWidget(3, 2)
table.setEditTriggers(Trigger.SelectedClicked | Trigger.EditKeyPressed | Trigger.AnyKeyPressed)
for row, texts in enumerate([("Title", ""), ("Artist", "Unknown"), ("Length", "3:05")]):
    name, value = map(QtWidgets.QTableWidgetItem, texts)
    name.setCheckState(QtCore.Qt.CheckState.Checked)
    if texts[0] == "Length":
        value.setFlags(value.flags() & ~Flag.ItemIsEditable)
    table.setItem(row, 0, name)
    table.setItem(row, 1, value)
table.itemChanged.connect(print_change)
frames = QtWidgets.QListWidget()
for number in range(40):
    QtWidgets.QListWidgetItem(f"Frame {number}", frames).setCheckState(QtCore.Qt.CheckState.Unchecked)
frames.itemChanged.connect(lambda item: print("ticked", item.text(), flush=True))
window = QtWidgets.QWidget(windowTitle="Form")
layout = QtWidgets.QHBoxLayout(window)
layout.addWidget(table)
layout.addWidget(frames)
window.show()
app.exec()
