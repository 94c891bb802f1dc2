"""Panes, tabs, dialogs and a tree in Qt. It prints what happens to it."""

from qt_binding import QtCore, QtWidgets


def column(*widgets: QtWidgets.QWidget) -> QtWidgets.QWidget:
    box = QtWidgets.QWidget()
    layout = QtWidgets.QVBoxLayout(box)
    for widget in widgets:
        layout.addWidget(widget)
    return box


def button(name: str) -> QtWidgets.QPushButton:
    return QtWidgets.QPushButton(name, clicked=lambda: print("clicked", name, flush=True))


def opener(name: str, title: str, *, modal: bool) -> QtWidgets.QPushButton:
    def show() -> None:
        dialog = QtWidgets.QDialog(window, windowTitle=title, modal=modal)
        QtWidgets.QVBoxLayout(dialog).addWidget(button(f"In {title}"))
        dialog.show()

    return QtWidgets.QPushButton(name, clicked=show)


app = QtWidgets.QApplication(["form"])
pane = QtWidgets.QScrollArea(widgetResizable=True)
pane.setWidget(column(*(button(f"Item {number}") for number in range(1, 31))))
pane.setFixedHeight(100)
save = button("Save")
save.setObjectName("save")
save.setAccessibleDescription("Writes the file")
city, label = QtWidgets.QLineEdit(), QtWidgets.QLabel("&City")
label.setBuddy(city)
everything = QtWidgets.QCheckBox("Everything")
everything.setCheckState(QtCore.Qt.CheckState.PartiallyChecked)
tabs = QtWidgets.QTabWidget()
tabs.addTab(column(button("On first")), "First")
tabs.addTab(column(button("On second")), "Second")
tree = QtWidgets.QTreeWidget(columnCount=2)
tree.setFixedHeight(110)
tree.itemClicked.connect(lambda item: print("clicked", item.text(0), flush=True))
fruit = QtWidgets.QTreeWidgetItem(tree, ["Fruit", "2"])
fruit.setCheckState(0, QtCore.Qt.CheckState.PartiallyChecked)
QtWidgets.QTreeWidgetItem(fruit, ["Apple", "1"])
for number in range(1, 21):
    QtWidgets.QTreeWidgetItem(tree, [f"Row {number}", "1"]).setCheckState(0, QtCore.Qt.CheckState.Unchecked)
window = column(
    pane,
    save,
    label,
    city,
    everything,
    QtWidgets.QPushButton("Bold", checkable=True, checked=True),
    tabs,
    tree,
    opener("Ask", "Question", modal=True),
    opener("Tools", "Toolbox", modal=False),
)
window.setWindowTitle("Form")
window.setMinimumWidth(400)
window.show()
app.exec()
