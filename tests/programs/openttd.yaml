name: OpenTTD starts a game and saves it
display: {app: /usr/games/openttd, sandbox: true}
timeout_ms: 45000
steps:
  - wait: {text: Error with video settings}
  # Two messages and the survey's question. Their close boxes have no text, and OCR misses its "No".
  - click: {x: 511, y: 317}
  - click: {x: 511, y: 321}
  - click: {x: 572, y: 382}
  - click: New Game
  - click: Generate
  - wait: {text: Generate, gone: true}
  - wait: {text: Jan}
  - key: F1
  # The toolbar's disk icon.
  - click: {x: 396, y: 118}
  - click: {x: 633, y: 466}
  - type: Tiny world
  - click: {text: Save, row: Delete}
  - expect: {file: ~/.local/share/openttd/save/Tiny world.sav}
