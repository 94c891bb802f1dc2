"""Preferences of libadwaita, whose pages are chosen in the middle of the title bar."""

import gi

gi.require_version("Adw", "1")
from gi.repository import Adw, GLib

Adw.init()
window = Adw.PreferencesWindow(title="Form", default_width=800)
for title in ["Display", "Printing"]:
    page = Adw.PreferencesPage(title=title)
    page.add(Adw.PreferencesGroup(title=f"Settings for {title.lower()}"))
    window.add(page)
window.connect("notify::visible-page", lambda *_: print("page", window.get_visible_page().get_title(), flush=True))
window.present()
GLib.MainLoop().run()
