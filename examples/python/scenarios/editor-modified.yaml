# yaml-language-server: $schema=../../../docs/scenario.schema.json
name: The title marks a changed file
display: {app: mousepad}
timeout_ms: 30000
steps:
  - wait_for_window: ^Untitled
  - type: draft
  - expect: {window: '^\*Untitled'}
