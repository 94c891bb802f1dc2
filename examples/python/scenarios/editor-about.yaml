# yaml-language-server: $schema=../../../docs/scenario.schema.json
name: The Help menu opens the About dialog
display: {app: mousepad, args: [~/note.txt]}
timeout_ms: 30000
steps:
  - wait_for_window: note.txt
  - click: {menu: Help > About}
  - expect: {window: About Mousepad, text: text editor}
