"""Drag and drop in Qt."""

import dragging
import journal
from journal import log

from qt_binding import QtCore, QtGui, QtWidgets

Action = QtCore.Qt.DropAction
NAMES = {Action.CopyAction: "copy", Action.MoveAction: "move"}


class Source(QtWidgets.QWidget):
    def __init__(self, kind: str) -> None:
        super().__init__()
        self.kind = kind

    def mouseMoveEvent(self, _event: QtGui.QMouseEvent) -> None:
        drag, data = QtGui.QDrag(self), QtCore.QMimeData()
        if self.kind == "text":
            data.setText(dragging.TEXT)
        elif self.kind == "uris":
            data.setUrls([QtCore.QUrl(uri) for uri in dragging.URIS])
        else:
            data.setData(dragging.BYTES_TYPE, dragging.BYTES)
        drag.setMimeData(data)
        # On X11 this is a window under the pointer.
        icon = QtGui.QPixmap(60, 60)
        icon.fill(QtGui.QColor(journal.ITEM_COLOUR))
        drag.setPixmap(icon)
        drag.setHotSpot(icon.rect().center())
        log("began")
        log("ended", NAMES.get(drag.exec(Action.CopyAction | Action.MoveAction, Action.CopyAction), "none"))


class Target(QtWidgets.QWidget):
    def dragEnterEvent(self, event: QtGui.QDragEnterEvent) -> None:
        event.acceptProposedAction()

    def dragMoveEvent(self, event: QtGui.QDragMoveEvent) -> None:
        event.acceptProposedAction()
        log("over")

    def dragLeaveEvent(self, _event: QtGui.QDragLeaveEvent) -> None:
        log("left")

    def dropEvent(self, event: QtGui.QDropEvent) -> None:
        data, at = event.mimeData(), event.position() if hasattr(event, "position") else event.posF()
        uris = [bytes(url.toEncoded()).decode() for url in data.urls()]
        content = uris or data.text() or bytes(data.data(dragging.BYTES_TYPE))
        dragging.log_drop(NAMES[event.dropAction()], content, at.x() / self.width(), at.y() / self.height())
        event.accept()


class Refuser(QtWidgets.QWidget):
    def mousePressEvent(self, _event: QtGui.QMouseEvent) -> None:
        log("pressed")


app = QtWidgets.QApplication([journal.NAME])
window = QtWidgets.QWidget(flags=QtCore.Qt.WindowType.FramelessWindowHint, windowTitle=journal.NAME)
row = QtWidgets.QHBoxLayout(window, spacing=0)
row.setContentsMargins(0, 0, 0, 0)
for cell in (Source("text"), Source("uris"), Source("bytes"), Target(acceptDrops=True), Refuser(acceptDrops=True)):
    row.addWidget(cell, 1)
window.resize(dragging.WIDTH, dragging.HEIGHT)
window.show()
app.exec()
