"""Rows with check boxes, and fields that only a group box or a radio button names, in Qt. It prints what happens."""

from qt_binding import QtCore, QtWidgets

CheckState = QtCore.Qt.CheckState


def field(name):
    return QtWidgets.QLineEdit(textEdited=lambda text: print(name, text, flush=True))


app = QtWidgets.QApplication(["form"])
window = QtWidgets.QWidget(windowTitle="Form")
layout = QtWidgets.QVBoxLayout(window)

rows = QtWidgets.QListWidget()
for name in ["Open files", "Comments", "Blank lines"]:
    QtWidgets.QListWidgetItem(name, rows).setCheckState(CheckState.Unchecked)
rows.itemChanged.connect(lambda row: print(row.text(), row.checkState() == CheckState.Checked, flush=True))
layout.addWidget(rows)

group = QtWidgets.QGroupBox("Table")
inside = QtWidgets.QVBoxLayout(group)
inside.addWidget(field("table"))
inside.addWidget(QtWidgets.QCheckBox("Advanced"))
layout.addWidget(group)

other = QtWidgets.QHBoxLayout()
other.addWidget(QtWidgets.QRadioButton("Other"))
other.addWidget(field("other"))
layout.addLayout(other)
bare = QtWidgets.QHBoxLayout()
bare.addWidget(QtWidgets.QCheckBox(toggled=lambda is_on: print("sorted", is_on, flush=True)))
bare.addWidget(QtWidgets.QLabel("Sorted"), stretch=1)
layout.addLayout(bare)
window.show()
app.exec()
