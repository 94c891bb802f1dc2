"""Targets that change between being found and being pressed."""

from dataclasses import replace

from model import ROWS, Form, cell, click, named

BLOCK_MS = 900


def swap(form: Form, trigger: str, count: int) -> None:
    """Two buttons trade labels, so the label that was asked for ends up on the other one."""
    buttons = [form.button(rect) for rect in form.cells(12)]
    for index in range(count):
        first, second = buttons[2 * index : 2 * index + 2]
        step = form.step(click(replace(second, text=first.text), **named(first.text, index % 2 == 1)))
        when = first.id if trigger == "hover" else BLOCK_MS
        step.command = (trigger, when, first.id, second.text, second.id, first.text)
    # This one takes a new label, and the old one is gone.
    last, text = buttons[-1], form.label()
    step = form.step(replace(click(None, **named(last.text, form.toss())), needs_ms=2 * BLOCK_MS))
    step.command = (trigger, last.id if trigger == "hover" else BLOCK_MS, last.id, text, last.id, text)


def hover(form: Form) -> None:
    swap(form, "hover", 3)


def blocked(form: Form) -> None:
    swap(form, "block", 3)


def animated(form: Form) -> None:
    """A button's colour pulses without end, or it slides one column to the right and stays there."""
    for index, row in enumerate(form.random.sample(range(ROWS), 4)):
        column = form.random.randrange(2)
        form.button(cell(3, row))
        target = form.button(cell(column, row))
        # The screen does not settle while a button pulses, and the wait for that would show nothing.
        step = form.step(click(target, **named(target.text, index >= 2 and form.toss()), settle_ms=0))
        step.command = ("slide" if index % 2 else "pulse", target.id)
