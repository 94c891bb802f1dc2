name: KWrite replaces words, takes settings and saves with other line endings
display: {app: kwrite, sandbox: true, cwd: "~"}
timeout_ms: 60000
steps:
  - wait: {text: File}
  - click: New File
  - type: "Shopping list\nred apple, green apple\nApple pie for Zoë\npineapple juice\n"
  - click: {menu: ["Edit > Replace"]}
  - ui_action: {label: Find, value: apple}
  - ui_action: {label: Replace, value: pear}
  - ui_action: {label: Mode, value: Whole words}
  - click: Replace All
  - click: {menu: ["Tools > End of Line > Windows/DOS"]}
  - click: {menu: ["Settings > Configure KWrite"]}
  - ui_action: {label: Line Height Multiplier, value: "1.5"}
  - ui_action: {label: Whitespace indicator size, value: "3"}
  - ui_action: {label: Show indentation lines, value: "true"}
  - click: Editing
  - click: Indentation
  - ui_action: {label: Default indentation mode, value: XML Style}
  - click: Tabulators
  - ui_action: {label: Tab width, value: "8"}
  - click: OK
  - click: Save As
  - ui_action: {label: File name, value: ~/list.txt}
  - click: Save
  - expect: {file: "~/list.txt", matches: 'red pear, green pear\r\nApple pie for Zoë\r\npineapple'}
  - expect: {file: "~/.config/kwriterc", contains: "Tab Width=8"}
