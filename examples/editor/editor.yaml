# yaml-language-server: $schema=../../docs/scenario.schema.json
# diorama test editor.yaml    needs python3-tk
name: The editor saves a note and quits
display: {app: /usr/bin/python3, args: [editor.py]}
steps:
  - expect: Not written yet
  - type: Call Zoë
  - click: Save
  - expect: Your note is stored
  - expect: {file: ~/note.txt, contains: Call Zoë}
  - click: Quit
