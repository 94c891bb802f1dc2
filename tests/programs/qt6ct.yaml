name: qt6ct sets a style, a colour scheme, a font and style sheets
display: {app: qt6ct, env: {QT_QPA_PLATFORMTHEME: qt6ct}, sandbox: true, cwd: "~"}
timeout_ms: 60000
steps:
  - wait: {text: Appearance}
  - ui_action: {label: Style, value: Windows}
  - click: Custom
  - ui_action: {label: Color scheme, value: darker}
  - click: {right_of: Color scheme, text: "..."}
  - click: {menu: Create a Copy}
  - ui_action: {label: File name, value: night}
  - click: OK
  - click: Fonts
  - click: {row: Fixed width, text: "..."}
  - click: DejaVu Sans Mono
  - click: {text: Bold, within: Font style}
  - scroll: {until: "24", within: Size}
  - click: "24"
  - click: OK
  - click: Interface
  - ui_action: {label: Double click interval, value: "550"}
  - ui_action: {label: Activate item on single-click, value: "false"}
  - ui_action: {label: Show shortcut underlines, value: "true"}
  - ui_action: {label: Keyboard scheme, value: KDE}
  - click: Style Sheets
  - ui_action: {text: scrollbar-simple.qss, value: "true"}
  - click: {role: checkbox, row: tooltip-simple.qss}
  - click: OK
  - expect: {exit_code: 0, file: "~/.config/qt6ct/qt6ct.conf", contains: "double_click_interval=550"}
  - expect: {file: "~/.config/qt6ct/colors/night.conf"}
