name: Scid saves a game in a new database and exports it
display: {app: /usr/games/scid, sandbox: true, cwd: "~"}
timeout_ms: 60000
steps:
  - wait_for_window: Scid
  - ui_action: {label: Tip at startup, value: "false"}
  - click: Close
  - click: {menu: ["File > New"]}
  - ui_action: {label: File name, value: "~/club.si4"}
  - click: Save
  - wait_for_window: {pattern: "^Create a Scid database$", gone: true}
  - drag: {x: 224, y: 404, to_x: 224, to_y: 314}
  - type: "e5\nNf3\nNc6\nBb5\n"
  - click: {menu: ["Game > Save: Add New Game"]}
  - ui_action: {label: Event, value: Club Open}
  - ui_action: {label: "1-0", value: "true"}
  - ui_action: {label: "White:", value: "Lovelace, Ada"}
  - ui_action: {label: "Black:", value: "Turing, Alan"}
  - ui_action: {label: White, below: "Result:", value: USCF}
  - click: Save
  - click: {menu: ["Options > Preferences"]}
  - expect: {text: "1-0", row: "Lovelace, Ada"}
  - click: Moves
  - ui_action: {label: Time per move in sec., value: "8"}
  - ui_action: {label: Keyboard Completion, value: "true"}
  - click: {menu: ["Database > Export All Filter Games > Export Filter to PGN File"]}
  - ui_action: {label: Strip square/arrow mark codes from comments, value: "true"}
  - click: OK
  - ui_action: {label: File name, value: "~/club.pgn"}
  - click: Save
  - expect: {file: "~/club.pgn", matches: "(?s)Club Open.*Lovelace, Ada.*Turing, Alan.*Bb5 1-0"}
