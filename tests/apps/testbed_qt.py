"""The testbed in Qt."""

from collections.abc import Callable

import journal
from journal import log

from qt_binding import QtCore, QtGui, QtWidgets

Qt, Button = QtCore.Qt, QtCore.Qt.MouseButton
BUTTONS = {
    Button.LeftButton: 1,
    Button.MiddleButton: 2,
    Button.RightButton: 3,
    Button.BackButton: 8,
    Button.ForwardButton: 9,
}


class Pad(QtWidgets.QLabel):
    def __init__(self) -> None:
        super().__init__(styleSheet=f"background: {journal.PAD_COLOUR}", minimumWidth=200)
        self.setFixedHeight(journal.PAD_HEIGHT)

    def mousePressEvent(self, event: QtGui.QMouseEvent) -> None:
        ctrl = ["ctrl"] if event.modifiers() & Qt.KeyboardModifier.ControlModifier else []
        log("press", BUTTONS[event.button()], event.pos().x(), event.pos().y(), *ctrl)

    def mouseDoubleClickEvent(self, event: QtGui.QMouseEvent) -> None:
        self.mousePressEvent(event)
        log("double")

    def mouseReleaseEvent(self, event: QtGui.QMouseEvent) -> None:
        log("release", BUTTONS[event.button()], event.pos().x(), event.pos().y())

    def mouseMoveEvent(self, event: QtGui.QMouseEvent) -> None:
        log("motion", event.pos().x(), event.pos().y())

    def wheelEvent(self, event: QtGui.QWheelEvent) -> None:
        journal.log_scroll(-event.angleDelta().x(), -event.angleDelta().y())


class DropDown(QtWidgets.QComboBox):
    def __init__(self) -> None:
        ignored = QtWidgets.QSizePolicy.Policy.Ignored
        super().__init__(sizePolicy=QtWidgets.QSizePolicy(ignored, ignored))
        self.addItems(["", "", "", ""])
        self.setItemData(3, QtGui.QColor(journal.ITEM_COLOUR), Qt.ItemDataRole.BackgroundRole)
        self.setStyleSheet("combobox-popup: 0")
        self.activated.connect(lambda index: log("chosen" if index == 3 else "missed"))
        self.activated.connect(lambda _: self.setCurrentIndex(0))
        self.view().window().installEventFilter(self)

    def eventFilter(self, _list: QtCore.QObject, event: QtCore.QEvent) -> bool:
        if event.type() == QtCore.QEvent.Type.Hide:
            log("menu closed")
        return False


class Cell(QtWidgets.QWidget):
    """Calls a function for an event, which is named as Qt names its handler."""

    def __init__(self, **handlers: Callable[..., None]) -> None:
        super().__init__(acceptDrops="dropEvent" in handlers)
        for name, handler in handlers.items():
            setattr(self, name, handler)


def open_dialog(_event: QtGui.QMouseEvent) -> None:
    dialog = QtWidgets.QDialog(window, windowTitle="Question", modal=True)
    dialog.setLayout(stacked(QtWidgets.QVBoxLayout(), Pad()))
    dialog.show()


def begin_move(_event: QtGui.QMouseEvent) -> None:
    window.windowHandle().startSystemMove()


def begin_resize(_event: QtGui.QMouseEvent) -> None:
    window.windowHandle().startSystemResize(Qt.Edge.RightEdge | Qt.Edge.BottomEdge)


def begin_drag(_event: QtGui.QMouseEvent) -> None:
    drag, data = QtGui.QDrag(window), QtCore.QMimeData()
    data.setText(journal.PAYLOAD)
    drag.setMimeData(data)
    drag.exec(Qt.DropAction.CopyAction)


def stacked(layout: QtWidgets.QBoxLayout, *widgets: QtWidgets.QWidget) -> QtWidgets.QBoxLayout:
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(0)
    for widget in widgets:
        layout.addWidget(widget, 1)
    return layout


app = QtWidgets.QApplication([journal.NAME])
view = QtWidgets.QPlainTextEdit()
view.textChanged.connect(lambda: journal.save_text(view.toPlainText()))
cells = [
    DropDown(),
    Cell(mouseReleaseEvent=open_dialog),
    Cell(mousePressEvent=begin_move),
    Cell(mousePressEvent=begin_resize),
    Cell(mouseMoveEvent=begin_drag),
    Cell(dragEnterEvent=lambda event: event.accept(), dropEvent=lambda event: log("dropped", event.mimeData().text())),
]
row = QtWidgets.QWidget()
row.setFixedHeight(journal.CELL_HEIGHT)
row.setLayout(stacked(QtWidgets.QHBoxLayout(), *cells))

window = QtWidgets.QWidget(flags=Qt.WindowType.FramelessWindowHint, windowTitle=journal.NAME)
window.setLayout(stacked(QtWidgets.QVBoxLayout(), view, Pad(), row))
window.resize(journal.WIDTH, journal.HEIGHT)
window.show()
app.exec()
