name: FLUID designs a window with a button, and saves it
display: {app: fluid, sandbox: true, cwd: "~"}
timeout_ms: 60000
steps:
  - wait: {text: Layout}
  - click: {menu: New > Code > Function/Method}
  - ui_action: {label: "Name(args)", value: "make_login()"}
  - ui_action: {label: Comment, value: Login form}
  - click: declaration
  - click: OK
  - click: {menu: New > Group > Window}
  - click: {menu: New > Buttons > Return_Button}
  - ui_action: {label: Label, value: Log in}
  - ui_action: {label: Width, value: "70"}
  - ui_action: {label: "Y:", value: "60"}
  - ui_action: {label: Tooltip, value: Send it}
  - click: Style
  - ui_action: {label: Label Font, value: Courier bold}
  - click: C++
  - ui_action: {label: Name, value: ok_btn}
  - ui_action: {label: Callback, value: "do_login();"}
  - click: Close
  - click: {menu: File > Save As...}
  - click: {within: Places, text: home}
  - ui_action: {label: Name, value: login.fl}
  - click: Save
  - expect: {file: "~/login.fl", matches: '(?s)make_login.*open C.*ok_btn.*Log in.*do_login.*Send it.*xywh \{25 60 70 20\} labelfont 5'}
