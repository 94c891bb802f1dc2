"""Hints in combo boxes, long labels, a date, and a form that is laid out in a table, in Qt."""

from qt_binding import QtCore, QtWidgets


def reporting(field, name):
    field.textEdited.connect(lambda text: print(name, text, flush=True))
    return field


QtCore.QLoggingCategory.setFilterRules("qt.accessibility.*=false")
app = QtWidgets.QApplication(["form"])
window = QtWidgets.QWidget(windowTitle="Form")
page = QtWidgets.QVBoxLayout(window)
for hint in ["Find", "Replace"]:
    box = QtWidgets.QComboBox(editable=True)
    reporting(box.lineEdit(), hint).setPlaceholderText(hint)
    page.addWidget(box)

title = QtWidgets.QLabel("To save a session, you must specify a name.\n\nSession name:")
name = reporting(QtWidgets.QLineEdit(), "Session")
title.setBuddy(name)
page.addWidget(title)
page.addWidget(name)

backups = QtWidgets.QHBoxLayout()
backups.addWidget(QtWidgets.QSpinBox(valueChanged=lambda value: print("Backups", value, flush=True)))
backups.addWidget(QtWidgets.QLabel("Backups to keep (0=off)"), 1)
page.addSpacing(60)
page.addLayout(backups)

dates = QtWidgets.QFormLayout()
opened = QtWidgets.QDateEdit(displayFormat="d MMM yyyy", calendarPopup=True)
opened.dateChanged.connect(lambda date: print("Opened", date.toString("yyyy-MM-dd"), flush=True))
dates.addRow("Opened:", opened)
dates.addRow("Closed:", QtWidgets.QDateEdit(displayFormat="d MMM yyyy", readOnly=True))
page.addSpacing(60)
page.addLayout(dates)

table = QtWidgets.QTableWidget(4, 2, showGrid=False)
table.horizontalHeader().hide()
table.verticalHeader().hide()
table.setCellWidget(0, 0, QtWidgets.QLabel("Amount"))
table.setCellWidget(0, 1, reporting(QtWidgets.QLineEdit(), "Amount"))
table.setItem(2, 0, QtWidgets.QTableWidgetItem("Memo"))
table.setSpan(2, 1, 2, 1)
page.addWidget(table)
window.show()
app.exec()
