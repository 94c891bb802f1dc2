"""Draws forms in Qt 5 or 6."""

from typing import Any

from qt_binding import QtCore, QtGui, QtWidgets
from renderer import TICK_MS, Renderer, Spec

Qt, EventType = QtCore.Qt, QtCore.QEvent.Type


class QtForms(Renderer):
    def __init__(self) -> None:
        super().__init__()
        self.widgets: dict[int, Any] = {}
        # Where the children of a widget go.
        self.insides: dict[int, Any] = {}

    def clear(self) -> None:
        while popup := QtWidgets.QApplication.activePopupWidget():
            popup.close()
        for id_, widget in reversed(self.widgets.items()):
            if self.specs[id_].kind in ("window", "dialog"):
                widget.close()
                widget.deleteLater()
        self.widgets.clear()
        self.insides.clear()

    def add(self, spec: Spec) -> None:
        widget = self.widgets[spec.id] = self.create(spec, self.insides.get(spec.parent))
        self.insides.setdefault(spec.id, widget)
        widget.setObjectName(str(spec.id))
        if spec.kind in ("window", "dialog", "popover"):
            widget.resize(spec.width, spec.height)
        elif spec.kind not in ("bar", "menu", "item"):
            widget.setGeometry(spec.x, spec.y, spec.width, spec.height)

    def create(self, spec: Spec, parent: Any) -> Any:  # noqa: ANN401
        match spec.kind:
            case "window":
                widget = QtWidgets.QMainWindow(windowTitle=spec.text)
                self.insides[spec.id] = QtWidgets.QWidget()
                widget.setCentralWidget(self.insides[spec.id])
            case "dialog":
                widget = QtWidgets.QDialog(parent, windowTitle=spec.text, modal=True)
            case "label" | "caption":
                widget = QtWidgets.QLabel(spec.text, parent)
                if spec.kind == "caption":
                    widget.setAlignment(Qt.AlignmentFlag.AlignCenter)
            case "button" | "checkbox":
                widget = (QtWidgets.QPushButton if spec.kind == "button" else QtWidgets.QCheckBox)(spec.text, parent)
                widget.clicked.connect(lambda: self.pressed(spec))
            case "field":
                widget = QtWidgets.QLineEdit(parent)
                widget.textChanged.connect(lambda text: self.send("edit", spec.id, text))
                if spec.text:
                    self.widgets[int(spec.text)].setBuddy(widget)
            case "group":
                widget = QtWidgets.QGroupBox(spec.text, parent)
            case "pane":
                widget = QtWidgets.QScrollArea(parent)
                self.insides[spec.id] = QtWidgets.QWidget()
                widget.setWidget(self.insides[spec.id])
            case "popover":
                widget = QtWidgets.QFrame(parent, Qt.WindowType.Popup)
                widget.setFrameShape(QtWidgets.QFrame.Shape.Box)
            case "bar":
                widget = self.widgets[spec.parent].menuBar()
            case "menu":
                widget = parent.addMenu(spec.text)
            case _:
                widget = parent.addAction(spec.text)
                widget.triggered.connect(lambda: self.pressed(spec))
        return widget

    def show(self, window: Spec) -> None:
        for spec in self.specs.values():
            if spec.kind == "pane":
                self.insides[spec.id].resize(spec.width - 30, self.content_height(spec))
        self.widgets[window.id].show()

    def set_text(self, button: Spec) -> None:
        self.widgets[button.id].setText(button.text)

    def move(self, button: Spec) -> None:
        self.widgets[button.id].move(button.x, button.y)

    def tint(self, button: Spec, colour: str) -> None:
        self.widgets[button.id].setPalette(QtGui.QPalette(QtGui.QColor(colour)))

    def set_open(self, popover: Spec, is_open: bool) -> None:
        opener = self.widgets[popover.parent]
        self.widgets[popover.id].move(opener.mapToGlobal(opener.rect().bottomLeft()))
        self.widgets[popover.id].setVisible(is_open)


class Watcher(QtCore.QObject):  # type: ignore[misc]
    """Sees each event before its widget does."""

    def eventFilter(self, target: QtCore.QObject, event: QtCore.QEvent) -> bool:
        kind = event.type()
        if kind == EventType.KeyPress:
            return renderer.key(QtGui.QKeySequence(event.key()).toString())
        if kind in (EventType.Enter, EventType.MouseButtonPress) and target.objectName().isdigit():
            spec = renderer.specs.get(int(target.objectName()))
            if spec and kind == EventType.Enter:
                renderer.entered(spec)
            elif spec and spec.kind == "field":
                renderer.pressed(spec)
        return False


if QtCore.QT_VERSION < 0x060000:
    QtWidgets.QApplication.setAttribute(Qt.ApplicationAttribute.AA_EnableHighDpiScaling)
application = QtWidgets.QApplication(["forms"])
application.setQuitOnLastWindowClosed(False)
renderer, watcher = QtForms(), Watcher()
application.installEventFilter(watcher)
notifier = QtCore.QSocketNotifier(renderer.socket.fileno(), QtCore.QSocketNotifier.Type.Read)
notifier.activated.connect(lambda: renderer.receive())
timer = QtCore.QTimer(interval=TICK_MS, timeout=renderer.tick)
timer.start()
application.exec()
