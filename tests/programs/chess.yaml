name: GNOME Chess starts a timed game, plays a move and saves it
display:
  app: /usr/games/gnome-chess
  sandbox: true
  cwd: "~"
timeout_ms: 60000
steps:
  - wait_for_window: {}
  - click: {role: button, name: "", nth: 2}
  - click: Preferences
  - ui_action: {label: Board Orientation, value: White Side}
  - ui_action: {label: Move Format, value: Standard Algebraic}
  - ui_action: {label: Board Numbering, value: "true"}
  - click: Move Hints
  - click: {role: button, name: Close, window: Preferences}
  - click: {role: button, name: "", nth: 2}
  - click: New Game
  - ui_action: {label: Use Time Limit, value: "true"}
  - ui_action: {label: Minutes Per Side, value: "25"}
  - ui_action: {label: Clock Type, value: Bronstein}
  - click: Start
  - wait_for_window: {pattern: "^New Game$", gone: true}
  - click: {x: 664, y: 522}
  - click: {x: 664, y: 424}
  - key: ctrl+s
  - click: Home
  - ui_action: {label: Name, value: game.pgn}
  - click: Save
  - expect: {file: "~/game.pgn", contains: "1. e4"}
