name: GNOME Sudoku takes numbers and prints puzzles to a file
display: {app: /usr/games/gnome-sudoku, sandbox: true}
timeout_ms: 60000
steps:
  - wait: {text: Easy}
  - click: Custom
  - click: Start Game
  - click: {role: button, name: Main Menu}
  - click: Preferences
  - ui_action: {label: Automatically Clean Earmarks, value: "true"}
  - ui_action: {label: Highlight Block, value: "false"}
  - click: {role: button, name: Close, within: Preferences}
  - click: {role: button, name: "", nth: 17}
  - click: "7"
  - key: Right
  - type: "4"
  - expect: "4"
  - click: Undo Action
  - expect: {no_text: "4"}
  - expect: "7"
  - click: {menu: ["Main Menu > Print > Print Multiple Puzzles"]}
  - ui_action: {label: Difficulty, value: Hard}
  - ui_action: {label: Number of Puzzles, value: "6"}
  - click: Print
  - click: Print to File
  - ui_action: {label: Copies, value: "2"}
  - click: Page Setup
  - click: General
  - click: {role: button, right_of: "File:"}
  - wait_for_window: "^Select a filename$"
  - type: "~/puzzles\n"
  - click: Print
  - expect: {file: "~/puzzles.pdf", contains: "%PDF"}
