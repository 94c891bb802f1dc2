"""A Qt window with submenus three deep. It appends the chosen item to the file in its first argument."""

import sys
from pathlib import Path

from qt_binding import QtWidgets

application = QtWidgets.QApplication([])
application.setStyleSheet("* { font-size: 16px }")
window = QtWidgets.QMainWindow()
deepest = window.menuBar().addMenu("Options").addMenu("Encoding").addMenu("Unicode")
for name in ["Narrow", "Wide"]:
    deepest.addAction(name).triggered.connect(lambda _, name=name: Path(sys.argv[1]).write_text(name))
window.resize(500, 300)
window.show()
application.exec()
