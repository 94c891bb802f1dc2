"""The Qt that scripts/setup installs on this system. It is chosen by release, so that another one never stands in."""

import platform

if platform.freedesktop_os_release().get("VERSION_CODENAME") in ("bookworm", "jammy"):
    from PyQt5 import QtCore, QtGui, QtWidgets
else:
    from PyQt6 import QtCore, QtGui, QtWidgets

__all__ = ["QtCore", "QtGui", "QtWidgets"]
