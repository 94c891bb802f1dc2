name: NEdit replaces text, sets tab stops and saves in another format
display:
  app: nedit
  args: [story.txt]
  home_from: documents
  sandbox: true
  cwd: "~"
  # If its periodic check of the file comes during Save As, it takes the new name for a file that has vanished.
  rules:
    - window: File not Found
      steps: [click: Save]
timeout_ms: 60000
steps:
  - wait_for_window: {}
  - click: {menu: Search > Replace...}
  - click: {label: String to Find}
  - type: cat
  - click: {label: Replace With}
  - type: dog
  - click: Whole Word
  - click: Window
  - click: {menu: Preferences > Show Line Numbers}
  - click: {menu: Preferences > Tab Stops}
  - ui_action: {label: Tab spacing, value: "4"}
  - click: Emulate tabs
  - ui_action: {label: Emulated tab spacing, value: "2"}
  - click: OK
  - click: {menu: Preferences > Language Mode > Python}
  - click: {partial: true, count: 2, text: second}
  - click: {menu: Edit > Upper-case}
  - key: ctrl+End
  - type: "Café #1 {done}"
  - click: {menu: File > Save As}
  - click: DOS
  - ui_action: {label: New File Name, value: out.txt}
  - click: OK
  - expect: {file: ~/out.txt, contains: "A SECOND dog ran."}
