# yaml-language-server: $schema=../../../docs/scenario.schema.json
name: Copying puts the text on the clipboard
display: {app: mousepad, args: [~/note.txt]}
timeout_ms: 30000
steps:
  - wait_for_window: note.txt
  - type: to be copied
  - key: ctrl+a
  - key: ctrl+c
  - expect: {clipboard: to be copied}
