"""How each renderer is started, and what its toolkit offers."""

import platform
import subprocess
from dataclasses import dataclass
from pathlib import Path

from model import Feature

RENDERERS = Path(__file__).resolve().parent / "renderers"
# As renderers/qt_binding.py chooses.
HAS_QT_5 = platform.freedesktop_os_release().get("VERSION_CODENAME") in ("bookworm", "jammy")
EVERYTHING = Feature.TREE | Feature.CONTROL_IDS | Feature.MODALITY | Feature.SECOND_WINDOW


@dataclass(frozen=True)
class Toolkit:
    name: str
    features: Feature
    wayland: bool = True

    def command(self, port: int, shell: str, scale: int, folder: Path) -> list[str]:
        if self.name == "win32":
            return ["wine", str(folder / "win32.exe"), str(port)]
        if self.name == "chromium":
            return [
                "chromium",
                # Its own sandbox refuses root, which is the usual user in a container.
                "--no-sandbox",
                # Hides the bar that warns of these flags.
                "--test-type",
                "--no-first-run",
                "--disable-gpu",
                "--disable-background-networking",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                "--window-size=800,560",
                f"--ozone-platform={shell}",
                f"--app={(RENDERERS / 'chromium.html').as_uri()}?{port}",
            ]
        # The system's Python, which has the toolkits' bindings.
        return ["/usr/bin/python3", "-B", str(RENDERERS / f"{self.name}.py"), str(port), str(scale)]


TOOLKITS = {
    toolkit.name: toolkit
    for toolkit in (
        Toolkit("gtk3", EVERYTHING),
        # A program has no way to set a widget's accessible id.
        Toolkit("gtk4", EVERYTHING & ~Feature.CONTROL_IDS),
        # Qt 5 does not expose object names.
        Toolkit("qt", EVERYTHING & ~Feature.CONTROL_IDS if HAS_QT_5 else EVERYTHING),
        # A grab makes its dialog modal, which nothing outside the app can see.
        Toolkit("tk", Feature.SECOND_WINDOW, wayland=False),
        Toolkit("chromium", EVERYTHING & ~Feature.SECOND_WINDOW),
        Toolkit("win32", EVERYTHING, wayland=False),
    )
}


def build_win32(folder: Path) -> None:
    sources = sorted(map(str, (RENDERERS / "win32").glob("*.c")))
    flags = ["-std=c11", "-mwindows", "-o", str(folder / "win32.exe")]
    subprocess.run(["x86_64-w64-mingw32-gcc", *flags, *sources, "-lws2_32", "-lcomctl32"], check=True)
