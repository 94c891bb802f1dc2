"""A dialog with a table of properties, a long list with check boxes and a tree, in Qt. It prints each change.

With the argument `eager`, a cell's editor opens as soon as the cell is the current one, and a drop-down list's
stays after a choice.
"""

import sys

from qt_binding import QtCore, QtWidgets

Flag, Trigger = QtCore.Qt.ItemFlag, QtWidgets.QAbstractItemView.EditTrigger


def print_change(item):
    print("cell", item.row(), item.column(), item.text(), flush=True)


class Choices(QtWidgets.QStyledItemDelegate):
    def createEditor(self, parent, option, index):
        box = QtWidgets.QComboBox(parent)
        box.addItems(["Blues", "Jazz", "Polka"])
        if "eager" not in sys.argv:
            box.activated.connect(lambda: (self.commitData.emit(box), self.closeEditor.emit(box)))
        return box


# Qt 6 would print a warning for each request that it cannot serve.
QtCore.QLoggingCategory.setFilterRules("qt.accessibility.atspi=false")
app = QtWidgets.QApplication(["form"])
table = QtWidgets.QTableWidget(7, 2)
table.setEditTriggers(Trigger.SelectedClicked | Trigger.EditKeyPressed | Trigger.AnyKeyPressed)
if "eager" in sys.argv:
    table.setEditTriggers(Trigger.AllEditTriggers)
rows = [("Artist", "Unknown"), ("Title", ""), ("Length", "3:05"), ("Track", ""), ("Server", ""), ("Cover", "")]
for row, texts in enumerate([*rows, ("Genre", "Blues")]):
    name, value = map(QtWidgets.QTableWidgetItem, texts)
    name.setCheckState(QtCore.Qt.CheckState.Checked)
    if texts[0] == "Length":
        value.setFlags(value.flags() & ~Flag.ItemIsEditable)
    table.setItem(row, 0, name)
    table.setItem(row, 1, value)
table.item(3, 1).setData(QtCore.Qt.ItemDataRole.EditRole, 5)
server = QtWidgets.QLineEdit()
server.editingFinished.connect(lambda: print("server", server.text(), flush=True))
table.setCellWidget(4, 1, server)
table.setCellWidget(5, 1, QtWidgets.QPushButton("Delete", clicked=lambda: print("deleted", flush=True)))
choices = Choices()
table.setItemDelegateForRow(6, choices)
table.itemChanged.connect(print_change)
frames = QtWidgets.QListWidget()
for number in range(40):
    QtWidgets.QListWidgetItem(f"Frame {number}", frames).setCheckState(QtCore.Qt.CheckState.Unchecked)
frames.itemChanged.connect(lambda item: print("ticked", item.text(), flush=True))
files = QtWidgets.QTreeWidget(headerHidden=True)
notes = QtWidgets.QTreeWidgetItem(files, ["notes.txt"])
notes.setFlags(notes.flags() | Flag.ItemIsEditable)
files.itemChanged.connect(lambda item: print("renamed", item.text(0), flush=True))
window = QtWidgets.QDialog(windowTitle="Form", minimumHeight=300)
layout = QtWidgets.QHBoxLayout(window)
layout.addWidget(table)
layout.addWidget(frames)
layout.addWidget(files)
layout.addWidget(QtWidgets.QPushButton("OK", default=True, clicked=lambda: print("accepted", flush=True)))
window.show()
app.exec()
