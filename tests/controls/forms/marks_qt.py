"""A list of Qt that keeps its own selection, as some file managers do: a click marks a row, and prints its name."""

from qt_binding import QtGui, QtWidgets


def mark(row):
    row.setBackground(QtGui.QColor("#3daee9"))
    print(row.text(), flush=True)


app = QtWidgets.QApplication(["form"])
rows = QtWidgets.QListWidget(alternatingRowColors=True, itemClicked=mark)
rows.setSelectionMode(QtWidgets.QAbstractItemView.SelectionMode.NoSelection)
rows.addItems(["Letters", "Pictures", "Music"])
window = QtWidgets.QWidget(windowTitle="Form")
QtWidgets.QVBoxLayout(window).addWidget(rows)
window.show()
app.exec()
