"""An editor that drops keys which are held down. Its menu items have their shortcuts in their texts."""

from qt_binding import QtWidgets


class Editor(QtWidgets.QLineEdit):
    def keyPressEvent(self, event):
        if not event.isAutoRepeat():
            super().keyPressEvent(event)


application = QtWidgets.QApplication([])
window = QtWidgets.QMainWindow()
window.setWindowTitle("Form")
menu = window.menuBar().addMenu("&File")
for text in ["New from Template...\tCtrl+Shift+N", "&New\tCtrl+N", "New Window", "Save (Ctrl-S)", "Save All (Alt-S)"]:
    menu.addAction(text, lambda text=text: print("chose", text.split("\t")[0], flush=True))
wrap = window.addToolBar("View").addAction("Wrap")
wrap.setCheckable(True)
wrap.triggered.connect(lambda is_on: print("wrap", is_on, flush=True))
editor, group, page = Editor(), QtWidgets.QGroupBox("Margins"), QtWidgets.QWidget()
group.setCheckable(True)
QtWidgets.QGridLayout(group).addWidget(QtWidgets.QLabel("Text size :"), 0, 0)
group.layout().addWidget(QtWidgets.QSpinBox(), 0, 1)
QtWidgets.QVBoxLayout(page).addWidget(editor)
page.layout().addWidget(group)
window.setCentralWidget(page)
editor.setFocus()
window.show()
application.exec()
