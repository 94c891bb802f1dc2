name: Geany replaces text, changes preferences and saves with other line endings
display:
  app: geany
  args: [colours.txt]
  home_from: documents
  sandbox: true
  cwd: "~"
timeout_ms: 60000
steps:
  - click: {menu: Search > Replace}
  - ui_action: {label: Search for, value: colour}
  - ui_action: {label: Replace with, value: color}
  - click: Case sensitive
  - click: Replace All
  - click: In Document
  - click: {partial: true, count: 2, text: apple}
  - type: cherry
  - click: {menu: Edit > Preferences}
  - click: Editor
  - click: Indentation
  - ui_action: {label: Width, value: "2"}
  - click: Spaces
  - ui_action: {label: Auto-indent mode, value: Match braces}
  - click: Keybindings
  - click: Toggle Messages Window
  - click: Files
  - click: Strip trailing spaces and tabs
  - click: OK
  - click: {menu: Document > Set Line Endings > Convert and Set to CR/LF (Windows)}
  - click: {menu: File > Save As}
  - click: Home
  - ui_action: {label: Name, value: done.txt}
  - click: Save
  - expect: {file: "~/done.txt", matches: 'pear color green\r\ncherry color red\r\n'}
  - expect: {file: "~/.config/geany/geany.conf", matches: "(?s)pref_editor_tab_width=2.*indent_mode=3.*indent_type=0.*pref_editor_trail_space=true"}
