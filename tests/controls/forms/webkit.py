"""Shows a page in WebKitGTK, as Tauri's apps do, and prints its console. Usage: webkit.py FILE"""

import os
import sys
from pathlib import Path

# With no GPU, it paints much sooner this way.
os.environ["WEBKIT_DISABLE_COMPOSITING_MODE"] = "1"

import gi

gi.require_version("Gtk", "3.0")
gi.require_version("WebKit2", "4.1")
from gi.repository import Gtk, WebKit2

view = WebKit2.WebView()
view.get_settings().set_enable_write_console_messages_to_stdout(True)
view.load_html(Path(sys.argv[1]).read_text())
Gtk.Window(title="Form", child=view, default_width=500, default_height=500).show_all()
Gtk.main()
