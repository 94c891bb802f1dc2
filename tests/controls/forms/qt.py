"""A form in Qt that prints what happens to it."""

from qt_binding import QtCore, QtWidgets


def report(*words):
    print(*words, flush=True)


app = QtWidgets.QApplication(["form"])
window = QtWidgets.QMainWindow(windowTitle="Form", minimumWidth=400)
window.setCentralWidget(QtWidgets.QWidget())
menu = window.menuBar().addMenu("&File")
menu.addAction("&Import").setEnabled(False)
menu.addAction("&Export", lambda: report("clicked Export"))

colour = QtWidgets.QComboBox()
colour.addItems(["Red", "Green", "Blue"])
colour.currentTextChanged.connect(lambda text: report("colour", text))
following = QtWidgets.QPushButton("Ne&xt", enabled=False, clicked=lambda: report("clicked Next"))
rows = QtWidgets.QListWidget()
rows.addItems(f"Row {number}" for number in range(20_000))

form = QtWidgets.QFormLayout(window.centralWidget())
form.addRow("&Name", QtWidgets.QLineEdit(textChanged=lambda text: report("name", text)))
form.addRow("&Secret", QtWidgets.QLineEdit("hunter2", echoMode=QtWidgets.QLineEdit.EchoMode.Password))
form.addRow("&Colour", colour)
form.addRow(
    "&Volume", QtWidgets.QSlider(QtCore.Qt.Orientation.Horizontal, valueChanged=lambda value: report("volume", value))
)
form.addRow(QtWidgets.QCheckBox("&Accept", toggled=following.setEnabled))
form.addRow(following)
form.addRow(QtWidgets.QPushButton(accessibleName="Refresh", clicked=lambda: report("clicked Refresh")))
form.addRow(rows)
window.show()
rows.setCurrentRow(9000)
app.exec()
