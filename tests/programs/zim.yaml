name: Zim makes and renames a page, switches a plugin on and exports
display: {app: zim, sandbox: true, cwd: "~"}
timeout_ms: 60000
steps:
  - ui_action: {label: Name, value: Trips}
  - click: OK
  - click: {menu: File > New Page...}
  - ui_action: {label: Page Name, value: "Norway:Oslo"}
  - click: OK
  - wait_for_window: {pattern: "^New Page$", gone: true}
  - type: "Pack the passport today\n"
  - click: {partial: true, count: 2, text: passport}
  - click: Strong
  - click: {text: Oslo, within: Index, button: right}
  - click: Rename or Move Page...
  - ui_action: {label: Name, value: Bergen}
  - click: OK
  - click: {menu: Edit > Preferences}
  - click: Plugins
  - scroll: {until: Table Editor, text: Arithmetic}
  - click: {role: checkbox, row: Table Editor}
  - click: OK
  - click: {menu: File > Export...}
  - click: Single page
  - click: Forward
  - ui_action: {label: Format, value: "Markdown (pandoc)"}
  - click: Forward
  - click: Browse
  - ui_action: {label: Name, value: trip.md}
  - click: Save
  - click: OK
  - expect: {file: "~/trip.md", matches: '(?s)Bergen.*Pack the \*\*passport\*\* today'}
  - expect: {file: "~/.config/zim/preferences.conf", contains: tableeditor}
