"""Labels that are nearly equal to another, or to one that is absent."""

import words
from model import Form, Widget, click, named


def scatter(form: Form, texts: list[str]) -> dict[str, Widget]:
    """Puts the texts at random places among some others, all as buttons or all as check boxes."""
    kind = form.random.choice(["button", "button", "checkbox"])
    texts = texts + [form.label() for _ in range(3)]
    places = form.cells(len(texts))
    return {text: form.add(kind, form.main, rect, text) for text, rect in zip(texts, places, strict=True)}


def ask(form: Form, shown: dict[str, Widget], text: str, target: Widget | None) -> None:
    kind = next(iter(shown.values())).kind
    form.step(click(target, **named(text, form.random.random() < 0.3, kind)))


def families(form: Form, group: str, count: int) -> list[list[str]]:
    chosen = []
    for family in form.random.sample(words.NEAR_EQUAL[group], count):
        n, m = form.random.sample(range(1, 10), 2)
        chosen.append([text.format(n=n, m=m) for text in form.random.sample(family, len(family))])
    return chosen


def near_equal(form: Form) -> None:
    chosen = [family for group in words.NEAR_EQUAL for family in families(form, group, 2 if group == "signs" else 1)]
    shown = scatter(form, [text for family in chosen for text in family])
    for family in chosen:
        ask(form, shown, family[0], shown[family[0]])


def absent(form: Form) -> None:
    chosen = [family for group in words.NEAR_EQUAL for family in families(form, group, 2 if group == "signs" else 1)]
    shown = scatter(form, [text for family in chosen for text in family[1:]])
    for family in chosen:
        ask(form, shown, family[0], None)


def one_word_more(form: Form) -> None:
    first, second, third, only_short, only_long = form.random.sample(words.ONE_WORD_MORE, 5)
    shown = scatter(form, [*first, *second, *third, only_short[0], only_long[1]])
    for text in (first[0], second[1], third[0]):
        ask(form, shown, text, shown[text])
    ask(form, shown, only_short[1], None)
    # Without `exact`, a label's start would do.
    form.step(click(None, text=only_long[0], exact=True), released=[])


def case(form: Form) -> None:
    """Letter case and an ellipsis are forgiven, but the label that is written as asked comes first."""
    first, second, alone = (it.format(n=form.random.randint(2, 9)) for it in form.random.sample(words.CASED, 3))
    dotted = form.label()
    ellipsis = dotted + form.random.choice(["…", "..."])
    shown = scatter(form, [first, first.lower(), second, second.upper(), alone, ellipsis])
    for text in (form.random.choice([first, first.lower()]), form.random.choice([second, second.upper()])):
        ask(form, shown, text, shown[text])
    ask(form, shown, alone.lower(), shown[alone])
    ask(form, shown, dotted, shown[ellipsis])
    form.step(click(shown[alone], text=alone, exact=True), released=[])
    form.step(click(None, text=alone.upper(), exact=True), released=[])
