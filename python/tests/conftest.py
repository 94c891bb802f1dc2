import pytest

import diorama
from support import PAD, SCREEN, Pad

pytest_plugins = ["own_displays"]


@pytest.fixture(scope="session")
def shared_pad():
    with diorama.open(*PAD, id="pad", width=SCREEN[0], height=SCREEN[1], shell="wayland", settle_ms=10) as display:
        pad = Pad(display)
        display.wait(text="Target")
        yield pad


@pytest.fixture
def pad(shared_pad):
    shared_pad.display.pointer_move(x=5, y=5, settle_ms=0)
    shared_pad.received()
    return shared_pad
