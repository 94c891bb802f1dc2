"""A slider in thousandths beside its spin box, and check boxes inside cells, in Qt. It prints what happens to it."""

from qt_binding import QtCore, QtWidgets

app = QtWidgets.QApplication([])
slider = QtWidgets.QSlider(QtCore.Qt.Orientation.Horizontal, maximum=100_000)
percent = QtWidgets.QDoubleSpinBox(maximum=100, decimals=0)
slider.valueChanged.connect(lambda value: percent.setValue(value / 1000))
percent.valueChanged.connect(lambda value: (slider.setValue(int(value * 1000)), print(f"ink {value:.0f}", flush=True)))
ink = QtWidgets.QHBoxLayout()
for part in [QtWidgets.QLabel("Magenta:"), slider, percent]:
    ink.addWidget(part)

layers = QtWidgets.QTableWidget(1, 4)
layers.verticalHeader().hide()
layers.setItem(0, 3, QtWidgets.QTableWidgetItem("Background"))
for column, is_ticked in enumerate([True, False, False]):
    box = QtWidgets.QCheckBox(checked=is_ticked)
    box.setStyleSheet("margin-left: 4px")
    box.toggled.connect(lambda state, column=column: print("box", column + 1, state, flush=True))
    layers.setCellWidget(0, column, box)
    layers.setColumnWidth(column, 30)

window = QtWidgets.QWidget(windowTitle="Form", minimumWidth=400)
layout = QtWidgets.QVBoxLayout(window)
layout.addLayout(ink)
layout.addWidget(layers)
window.show()
app.exec()
