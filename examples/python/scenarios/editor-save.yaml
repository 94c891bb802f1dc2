# yaml-language-server: $schema=../../../docs/scenario.schema.json
name: The editor saves what was typed
display: {app: mousepad, args: [~/note.txt]}
timeout_ms: 30000
steps:
  - wait_for_window: note.txt
  - type: Call Zoë
  - key: ctrl+s
  - expect: {file: ~/note.txt, contains: Call Zoë}
