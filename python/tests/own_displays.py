"""A plugin for these tests and those of web/."""

import tempfile

import pytest


@pytest.fixture(scope="session", autouse=True)
def own_displays():
    """Keeps the tests' displays apart from the user's."""
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        patch.setenv("DIORAMA_CONTROL_DIR", folder)
        patch.delenv("DIORAMA_DISPLAY", raising=False)
        yield
