"""A list under a title and a field, as in a font dialog, beside another with the same row, in Qt."""

from qt_binding import QtWidgets

app = QtWidgets.QApplication([])
window = QtWidgets.QWidget(windowTitle="Form")
grid = QtWidgets.QGridLayout(window)
for column, title in enumerate(["Heading style", "Body style"]):
    styles = QtWidgets.QListWidget()
    styles.addItems(["Extra light", "Semi wide", "Bold", *(f"Weight {number}" for number in range(100, 120)), "Light"])
    styles.itemClicked.connect(lambda item, title=title: print(title, "is", item.text(), flush=True))
    for row, part in enumerate([QtWidgets.QLabel(title), QtWidgets.QLineEdit(readOnly=True), styles]):
        grid.addWidget(part, row, column)
window.show()
app.exec()
