"""What a seed describes: widgets at fixed places, and steps with the presses that they mean."""

from dataclasses import dataclass, field
from enum import Flag, auto
from random import Random

Arguments = dict[str, object]
Command = tuple[object, ...]
Rect = tuple[int, int, int, int]

# Sizes are in the app's own units, before the display's scale.
WINDOW = (760, 470)
COLUMNS, ROWS = 4, 8
BUTTON_WIDTH, BUTTON_HEIGHT = 168, 36
COLUMN_PITCH, ROW_PITCH = 186, 48


class Feature(Flag):
    """What a step can need of a toolkit."""

    NONE = 0
    TREE = auto()
    CONTROL_IDS = auto()
    # The app tells the desktop or its accessibility tree that a dialog is modal.
    MODALITY = auto()
    SECOND_WINDOW = auto()


@dataclass(frozen=True)
class Widget:
    kind: str
    id: int
    parent: int
    rect: Rect
    # For a field, the id of the label that the app relates to it, if any.
    text: str


@dataclass(frozen=True)
class Event:
    """What the app logged: a `press` with the label that showed, or an `edit` with the field's new value."""

    kind: str
    id: int
    text: str


@dataclass(frozen=True)
class Call:
    tool: str
    arguments: Arguments
    # None for a call that presses nothing, such as one that scrolls.
    means: Event | None = None
    must_fail: bool = False
    # The least time in which a call that must fail gets far enough to do harm.
    needs_ms: int = 0


@dataclass
class Step:
    calls: list[Call]
    # The same step in the arguments of the first release. Empty if they cannot say it.
    released: list[Call]
    needs: Feature = Feature.NONE
    # Sent to the app just before the first call.
    command: Command | None = None
    # The form is drawn again afterwards, since the step leaves it scrolled or with a menu open.
    disturbs: bool = False


def click(target: Widget | None, **arguments: object) -> Call:
    """A click that means `target`, or that must be refused if there is none."""
    if target is None:
        return Call("click", arguments, must_fail=True)
    return Call("click", arguments, Event("press", target.id, "" if target.kind == "field" else target.text))


def fill(target: Widget | None, value: str, **arguments: object) -> Call:
    means = Event("edit", target.id, value) if target else None
    return Call("ui_action", {**arguments, "value": value}, means, must_fail=target is None)


def cell(column: int, row: int, left: int = 16, top: int = 52) -> Rect:
    return (left + column * COLUMN_PITCH, top + row * ROW_PITCH, BUTTON_WIDTH, BUTTON_HEIGHT)


def named(text: str, by_control: bool, kind: str = "button") -> Arguments:
    return {"role": kind, "name": text} if by_control else {"text": text}


@dataclass
class Form:
    trap: str
    random: Random
    # Labels that resemble no other on the form. Each is handed out once.
    spare_labels: list[str]
    widgets: list[Widget] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)

    @property
    def main(self) -> Widget:
        return self.widgets[0]

    def add(self, kind: str, parent: Widget | None, rect: Rect = (0, 0, 0, 0), text: str = "") -> Widget:
        # Win32 keeps the lowest control ids for a dialog's standard buttons.
        widget = Widget(kind, 100 + len(self.widgets), parent.id if parent else 0, rect, text)
        self.widgets.append(widget)
        return widget

    def label(self) -> str:
        return self.spare_labels.pop()

    def button(self, rect: Rect, text: str = "", parent: Widget | None = None) -> Widget:
        return self.add("button", parent or self.main, rect, text or self.label())

    def cells(self, count: int) -> list[Rect]:
        """Different places in the main window, in no order."""
        return self.random.sample([cell(column, row) for column in range(COLUMNS) for row in range(ROWS)], count)

    def toss(self) -> bool:
        return self.random.random() < 0.5

    def step(self, *calls: Call, needs: Feature = Feature.NONE, released: list[Call] | None = None) -> Step:
        """Adds a step. Without `released`, its calls use released arguments only."""
        if any("role" in call.arguments or call.tool == "ui_action" for call in calls):
            needs |= Feature.TREE
        self.steps.append(Step(list(calls), list(calls) if released is None else released, needs))
        return self.steps[-1]
