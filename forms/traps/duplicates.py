"""Equal labels, and the arguments that tell them apart."""

from collections.abc import Iterable

import words
from model import COLUMNS, ROWS, Feature, Form, Widget, cell, click, fill, named


def reading_order(form: Form, widgets: Iterable[Widget]) -> list[Widget]:
    parents = {widget.id: widget.rect for widget in form.widgets}
    return sorted(widgets, key=lambda it: (parents[it.parent][1] + it.rect[1], parents[it.parent][0] + it.rect[0]))


def narrowed(form: Form, text: str, target: Widget | None, **relation: object) -> None:
    """A click that `relation` narrows. The released arguments can only count the equal labels."""
    arguments = named(text, form.random.random() < 0.3)
    equal = reading_order(form, (it for it in form.widgets if it.text == text))
    released = [click(target, **arguments, nth=equal.index(target) + 1)] if target else []
    form.step(click(target, **arguments, **relation), released=released)


def nth(form: Form) -> None:
    text, count = form.label(), form.random.randint(3, 6)
    places = form.cells(count + 6)
    equal = reading_order(form, [form.button(rect, text) for rect in places[:count]])
    for rect in places[count:]:
        form.button(rect)
    for index in form.random.sample(range(count), 2):
        narrowed(form, text, equal[index], nth=index + 1)
    for index in form.random.sample(range(-count, 0), 2):
        narrowed(form, text, equal[index], nth=index)
    form.step(click(None, **named(text, form.toss())))
    form.step(click(None, text=text, nth=count + 1))


def within(form: Form) -> None:
    texts = [form.label() for _ in range(4)]
    choices: list[tuple[str, Widget | None, str]] = []
    missing = []
    for index, title in enumerate(form.random.sample(words.GROUPS, 4)):
        group = form.add("group", form.main, (8 + index % 2 * 378, 50 + index // 2 * 190, 366, 170), title)
        *present, lacking = form.random.sample(texts, 4)
        for text, place in zip(present, form.random.sample(range(4), 3), strict=True):
            rect = (8 + place % 2 * 178, 24 + place // 2 * 52, 160, 36)
            choices.append((text, form.button(rect, text, group), title))
        missing.append((lacking, None, title))
    for text, target, title in [*form.random.sample(choices, 4), form.random.choice(missing)]:
        narrowed(form, text, target, within=title)


def row(form: Form) -> None:
    n, m = form.random.sample(range(1, 10), 2)
    numbered = [f"Invoice {n}", f"Invoice {n}{m}", f"Invoice {m}{n}"]
    names = form.random.sample(numbered + form.random.sample(words.NAMES, ROWS - 3), ROWS)
    texts = [form.label() for _ in range(COLUMNS - 1)]
    gap = (form.random.choice(texts), None, form.random.choice(names))
    choices: list[tuple[str, Widget | None, str]] = []
    for index, name in enumerate(names):
        form.add("label", form.main, cell(0, index), name)
        for column, text in enumerate(texts, 1):
            if (text, None, name) != gap:
                choices.append((text, form.button(cell(column, index), text), name))
    for text, target, name in [*form.random.sample(choices, 4), gap]:
        narrowed(form, text, target, row=name)


def sides(form: Form) -> None:
    text = form.label()
    places = [(column, line) for column in range(COLUMNS) for line in range(6)]
    form.random.shuffle(places)
    anchors = dict(zip(places[:7], form.random.sample(words.NAMES, 7), strict=True))
    for place, name in anchors.items():
        form.add("caption", form.main, cell(*place), name)
    equal = {place: form.button(cell(*place), text) for place in places[7:19]}
    unmatched = []
    for side, (dx, dy) in {"right_of": (1, 0), "left_of": (-1, 0), "above": (0, -1), "below": (0, 1)}.items():
        matched = []
        for (x, y), name in anchors.items():
            in_line = [equal[at] for far in range(1, ROWS) if (at := (x + dx * far, y + dy * far)) in equal]
            if in_line:
                matched.append((in_line[0], name))
            else:
                unmatched.append({side: name})
        if matched:
            target, name = form.random.choice(matched)
            narrowed(form, text, target, **{side: name})
    if unmatched:
        narrowed(form, text, None, **form.random.choice(unmatched))


def label(form: Form) -> None:
    """Fields beside or under their labels. The app relates them on some forms, and on others only the layout does."""
    beside, related, colon = form.toss(), form.toss(), form.random.choice([":", ""])
    *names, lacking = form.random.sample(words.FIELDS, 5)
    names = form.random.sample([*names, "Address 1", "Address 2"], 6)
    fields = {}
    for index, name in enumerate(names):
        if beside:
            x, y, _, height = cell(index % 2 * 2, index // 2)
            label_rect, field_rect = (x, y, 100, height), (x + 108, y, 210, height)
        else:
            # One column, since a label with a field further along its row would belong to that one.
            label_rect, field_rect = (16, 48 + index * 68, 210, 20), (16, 70 + index * 68, 210, 34)
        caption = form.add("label", form.main, label_rect, name + colon)
        fields[name] = form.add("field", form.main, field_rect, str(caption.id) if related else "")
    for name in form.random.sample(names, 2):
        form.step(click(fields[name], label=name), released=[])
    for name, value in zip(form.random.sample(names, 2), form.random.sample(words.NAMES, 2), strict=True):
        released = [fill(fields[name], value, role="textbox", name=name)] if related else []
        form.step(fill(fields[name], value, label=name), released=released)
    form.step(click(None, label=form.random.choice([lacking, "Address 3"])), released=[])


def control_id(form: Form) -> None:
    text = form.label()
    equal = [form.button(rect, text) for rect in form.cells(8)]
    for target in form.random.sample(equal, 3):
        form.step(click(target, control_id=str(target.id)), needs=Feature.CONTROL_IDS, released=[])
    # The start of every id on the form.
    form.step(click(None, control_id="10"), needs=Feature.CONTROL_IDS, released=[])
