version: 1
name: scenario
display: {app: "/usr/bin/python3", args: [swatches.py], width: 640, height: 480}
timeout_ms: 60000
steps:
  - wait_for_window: Spare
  - wait_for_window: Palette
  - click: Swap
  - wait: {output: swapped}
  - expect: {screenshot: window.png, window: Palette, mask: [{x: 0, y: 110, width: 260, height: 90}], relative: true}
  - expect: {screenshot: screen.png, mask: [{x: 190, y: 250, width: 260, height: 90}]}
