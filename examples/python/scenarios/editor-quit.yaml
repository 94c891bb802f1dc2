# yaml-language-server: $schema=../../../docs/scenario.schema.json
name: The editor quits from its menu
display: {app: mousepad}
timeout_ms: 30000
steps:
  - wait_for_window: ^Untitled
  - click: {menu: File > Quit}
  - expect: {exit_code: 0}
