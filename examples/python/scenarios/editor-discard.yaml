# yaml-language-server: $schema=../../../docs/scenario.schema.json
name: Quitting without saving leaves no file
display: {app: mousepad, args: [~/note.txt]}
timeout_ms: 30000
steps:
  - wait_for_window: note.txt
  - type: not wanted
  - key: ctrl+q
  - click: Don't Save
  - expect: {exit_code: 0, no_file: ~/note.txt}
