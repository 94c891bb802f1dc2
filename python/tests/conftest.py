import tempfile

import pytest

import diorama
from support import PAD, PATIENT, SCREEN, Pad


@pytest.fixture(scope="session", autouse=True)
def own_displays():
    """Keeps the tests' displays apart from the user's."""
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        patch.setenv("DIORAMA_CONTROL_DIR", folder)
        patch.delenv("DIORAMA_DISPLAY", raising=False)
        yield


@pytest.fixture(scope="session")
def shared_pad():
    with diorama.open(*PAD, id="pad", width=SCREEN[0], height=SCREEN[1], shell="wayland", settle_ms=10) as display:
        pad = Pad(display)
        display.wait(text="Target", **PATIENT)
        yield pad


@pytest.fixture
def pad(shared_pad):
    shared_pad.display.pointer_move(x=5, y=5, settle_ms=0, **PATIENT)
    shared_pad.received()
    return shared_pad
