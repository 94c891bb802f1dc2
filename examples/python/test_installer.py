"""An NSIS installer under Wine. run.sh builds it."""

from pathlib import Path

import pytest

SETUP = Path(__file__).with_name("setup.exe")
FOLDER = "~/.wine/drive_c/Program Files/Demo App"
# The first window waits for a new Wine prefix.
START_MS = 120_000


@pytest.fixture
def installed(diorama):
    display = diorama.open()
    display.launch("wine", SETUP, "/S", wait_for="exit", timeout_ms=START_MS)
    display.expect(exit_code=0)
    return display


def test_the_wizard_installs_into_another_folder(diorama):
    display = diorama.open("wine", SETUP)
    display.click("Next", timeout_ms=START_MS)
    display.click("I accept the terms")
    display.click("Next")
    display.expect("Choose Components")
    display.click("Next")
    display.ui_action(role="textbox", value=r"C:\Elsewhere")
    display.click("Install")
    display.click("No")
    display.expect("Installation Complete")
    display.expect(file="~/.wine/drive_c/Elsewhere/readme.txt", no_file=FOLDER)


def test_a_silent_installation_writes_its_files_and_its_key(installed):
    installed.expect(file=f"{FOLDER}/readme.txt", contains="MIT License")
    installed.expect(registry=r"HKCU\Software\Demo App\Edition", value="standard")


def test_the_uninstaller_removes_the_readme(installed):
    installed.expect(file=f"{FOLDER}/readme.txt")
    installed.launch("wine", f"{FOLDER}/uninstall.exe")
    installed.click("Yes", timeout_ms=START_MS)
    installed.expect(no_file=f"{FOLDER}/readme.txt")
