name: IDLE takes settings, renames a function and runs it
display: {app: idle-python3.11, args: [shapes.py], sandbox: true, home_from: documents, cwd: "~"}
steps:
  - wait: {text: Options, timeout_ms: 60000}
  - click: {menu: Edit > Replace}
  - ui_action: {label: Find, value: area}
  - ui_action: {label: Replace with, value: surface}
  - click: Replace All
  - click: {menu: File > Save As}
  - ui_action: {label: File name, value: out.py}
  - click: Save
  - click: {menu: Options > Configure IDLE}
  - ui_action: {label: Size, value: "12"}
  - click: Windows
  - ui_action: {label: Width, value: "100"}
  - ui_action: {label: Paren Match Style, value: parens}
  - ui_action: {label: Indent spaces, value: "2"}
  - click: Ok
  - expect: {file: ~/.idlerc/config-main.cfg, contains: font-size = 12}
  - expect: {file: ~/.idlerc/config-main.cfg, contains: width = 100}
  - expect: {file: ~/.idlerc/config-main.cfg, contains: num-spaces = 2}
  - expect: {file: ~/.idlerc/config-extensions.cfg, contains: style = parens}
  - key: {window: out.py, combo: F5}
  - expect: result 12
  - expect: {file: ~/out.py, contains: "surface(3, 4)"}
