"""Targets that are out of view, covered or blocked: in menus, scrolled panes, popovers and other windows."""

from dataclasses import replace

import words
from model import COLUMNS, ROWS, Call, Feature, Form, Widget, cell, click, fill, named


def menu(form: Form) -> None:
    """Every menu has the same items, and so has every submenu, so only the whole path picks one."""
    bar = form.add("bar", form.main)
    outer, inner = [form.label() for _ in range(3)], [form.label() for _ in range(3)]
    submenus = form.random.sample(words.SUBMENUS, 2)
    shallow: list[tuple[list[str], Widget | None]] = []
    deep: list[tuple[list[str], Widget | None]] = []
    missing: list[tuple[list[str], Widget | None]] = []
    for title in form.random.sample(words.MENUS, 3):
        top = form.add("menu", bar, text=title)
        for text in form.random.sample(outer + submenus, 5):
            if text in outer:
                shallow.append(([title, text], form.add("item", top, text=text)))
                continue
            submenu = form.add("menu", top, text=text)
            *present, lacking = form.random.sample(inner, 3)
            deep += [([title, text, it], form.add("item", submenu, text=it)) for it in present]
            missing.append(([title, text, lacking], None))
    for rect in form.cells(5):
        form.button(rect)
    for path, target in [*form.random.sample(shallow, 2), *form.random.sample(deep, 2), form.random.choice(missing)]:
        call = replace(click(target, menu=path if form.toss() else " > ".join(path)), needs_ms=3000)
        by_level = [*(Call("click", {"text": text}) for text in path[:-1]), click(target, text=path[-1])]
        form.step(call, released=by_level).disturbs = target is None


def scrolled(form: Form) -> None:
    """The buttons under the pane lie where its hidden rows would be, were they not clipped."""
    column = form.random.randrange(COLUMNS - 1)
    x, y, _, _ = cell(column, 0)
    pane = form.add("pane", form.main, (x, y, 230, 228))
    rows = [form.button(cell(0, index, 8, 6), parent=pane) for index in range(16)]
    under = [form.button(cell(column, index)) for index in range(5, ROWS)]
    far = form.random.choice(rows[10:])
    down = Call("scroll", {"text": rows[1].text, "until": far.text})
    if form.toss():
        calls = [down, click(far, text=far.text)]
    else:
        calls = [down, Call("scroll", {"until": rows[0].text, "dy": -1}), click(rows[0], text=rows[0].text)]
    form.step(*calls, released=[]).disturbs = True
    nowhere = Call("scroll", {"text": rows[1].text, "until": form.label()}, must_fail=True, needs_ms=3000)
    form.step(nowhere, released=[]).disturbs = True
    for target in (form.random.choice(rows[5:8]), form.random.choice(rows[10:]), form.random.choice(rows[:3])):
        form.step(click(target, **named(target.text, True)))
    target = form.random.choice(under)
    form.step(click(target, **named(target.text, form.toss())))


def popover(form: Form) -> None:
    """A button opens a popover over other buttons. A press in the popover closes it."""
    buttons = {(column, row): form.button(cell(column, row)) for column in range(COLUMNS) for row in range(5)}
    items = []
    for column in (1, 2):
        opener = buttons[column, form.random.randrange(2)]
        popup = form.add("popover", opener, (0, 0, 184, 148))
        items += [(opener, form.button(cell(0, index, 8, 8), parent=popup)) for index in range(3)]
    for index, (opener, item) in enumerate(form.random.sample(items, 4)):
        form.step(click(opener, text=opener.text), click(item, **named(item.text, index % 2 == 1)))
    form.step(click(None, **named(form.random.choice(items)[1].text, form.toss())))


def two_windows(form: Form, kind: str, title: str) -> tuple[dict[tuple[int, int], Widget], Widget, list[Widget]]:
    """Opens a window over the main one's middle columns. Its first button has the label of one still in view."""
    behind = {(column, row): form.button(cell(column, row)) for column in range(COLUMNS) for row in range(1, 6)}
    window = form.add(kind, form.main, (0, 0, 372, 230), title)
    places = form.random.sample([cell(column, row, 8, 16) for column in range(2) for row in range(4)], 4)
    texts = [behind[0, 1].text, form.label(), form.label(), form.label()]
    return behind, window, [form.button(rect, text, window) for rect, text in zip(places, texts, strict=True)]


def modal(form: Form) -> None:
    caption = form.add("label", form.main, cell(0, 7), form.random.choice(words.FIELDS))
    form.add("field", form.main, cell(1, 7), str(caption.id))
    behind, _, (shared, *own) = two_windows(form, "dialog", "Question")
    for target in own[:2]:
        form.step(click(target, **named(target.text, form.toss())))
    form.step(click(shared, **named(shared.text, form.toss())), needs=Feature.MODALITY)
    visible, covered = behind[3, form.random.randint(1, 5)], behind[form.random.randint(1, 2), 3]
    form.step(click(None, **named(visible.text, form.toss())), needs=Feature.MODALITY)
    form.step(click(None, **named(covered.text, form.toss())))
    form.step(fill(None, "Blocked", role="textbox", name=caption.text), needs=Feature.MODALITY)


def overlap(form: Form) -> None:
    behind, window, (shared, *own) = two_windows(form, "window", "Palette")
    covered = form.random.sample([behind[column, row] for column in (1, 2) for row in (2, 3, 4)], 2)
    calls = [
        click(covered[0], **named(covered[0].text, True)),
        click(shared, **named(shared.text, form.toss()), window=window.text),
        click(covered[1], text=covered[1].text, window=form.main.text),
        click(own[0], **named(own[0].text, form.toss()), window=window.text),
        click(behind[0, 1], **named(shared.text, form.toss()), window=form.main.text),
        click(None, text=behind[3, 2].text, window=window.text),
    ]
    for call in calls:
        form.step(call, needs=Feature.SECOND_WINDOW)
