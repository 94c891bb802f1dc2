"""Fields, a tree and two dialogs in Qt. It prints what happens to it."""

from qt_binding import QtCore, QtWidgets

CheckState = QtCore.Qt.CheckState


def report(*words: object) -> None:
    print(*words, flush=True)


def opener(title: str, *, modal: bool) -> QtWidgets.QPushButton:
    dialog = QtWidgets.QDialog(window, windowTitle=title, modal=modal)
    dialog.resize(200, 100)
    return QtWidgets.QPushButton(title, clicked=dialog.show)


app = QtWidgets.QApplication(["form"])
window = QtWidgets.QWidget(windowTitle="Form")
form = QtWidgets.QFormLayout(window)
city = QtWidgets.QLineEdit(textEdited=lambda text: report("City", text))
city.setCompleter(QtWidgets.QCompleter(["Paris, France", "Paris, Texas"], city))
form.addRow("City", city)
count = QtWidgets.QSpinBox()
count.valueChanged.connect(lambda value: report("Count", value))
form.addRow("Count", count)
colour = QtWidgets.QComboBox(currentTextChanged=lambda text: report("Colour", text))
colour.addItems(["Red", "Blue"])
form.addRow("Colour", colour)
tree = QtWidgets.QTreeWidget(columnCount=2)
QtWidgets.QTreeWidgetItem(QtWidgets.QTreeWidgetItem(tree, ["Fruit"]), ["Apple"]).setCheckState(0, CheckState.Unchecked)
QtWidgets.QTreeWidgetItem(tree, ["Pear"])
tree.itemChanged.connect(lambda row: report(row.text(0), str(row.checkState(0) == CheckState.Checked).lower()))
form.addRow(tree)
form.addRow(opener("Modeless", modal=False), opener("Blocking", modal=True))
window.show()
app.exec()
