name: KolourPaint resizes a picture, writes on it and saves it as JPEG
display: {app: kolourpaint, sandbox: true, cwd: "~"}
timeout_ms: 60000
steps:
  - wait: {text: File}
  - window_set: {window: KolourPaint, state: maximized}
  - click: {menu: Image > Resize / Scale}
  - ui_action: {label: Keep aspect ratio, value: "true"}
  - ui_action: {role: spinbox, row: New, below: Width, value: "640"}
  - expect: {role: spinbox, row: New, below: Height, value: "480"}
  - click: OK
  - click: Text
  - drag: {x: 420, y: 220, to_x: 840, to_y: 340}
  - type: Greetings from Oslo
  - ui_action: {role: combobox, right_of: Zoom In, value: DejaVu Serif}
  - ui_action: {role: combobox, left_of: Bold, value: "24"}
  - click: Pen
  - expect: {text: Greetings from Oslo, exact: true}
  - click: {menu: File > Save As}
  - ui_action: {label: Name, value: card}
  - ui_action: {label: File type, value: JPEG image}
  - ui_action: {label: Quality, value: "90"}
  - click: Save
  - wait: {text: Are you sure}
  - click: Save
  - expect: {window: card.jpg, file: ~/card.jpg}
  - key: ctrl+q
  - expect: {file: ~/.config/kolourpaintrc, contains: Font Size=24}
