name: A Windows game switches to 640x480
display: {app: wine, args: [fullscreen.exe], sandbox: true, share_ro: [.]}
timeout_ms: 120000
steps:
  - wait: {text: Start game}
  - click: {x: 1260, y: 783}
  - wait: {output: click 630 470 of 640x480}
  - key: d
  - click: {text: "Yes", window: Question}
  - wait: {output: "yes"}
  - key: {combo: Escape, window: Game}
  - expect: {exit_code: 0}
