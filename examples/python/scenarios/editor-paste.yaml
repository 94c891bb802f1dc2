# yaml-language-server: $schema=../../../docs/scenario.schema.json
name: Pasting inserts the clipboard
display: {app: mousepad, args: [~/note.txt]}
timeout_ms: 30000
steps:
  - wait_for_window: note.txt
  - clipboard_set: from outside
  - key: ctrl+v
  - expect: {role: textbox, value: from outside}
