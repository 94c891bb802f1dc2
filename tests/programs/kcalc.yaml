name: KCalc works out a sine, and keeps a precision and two constants
display: {app: kcalc, sandbox: true, cwd: "~"}
timeout_ms: 60000
steps:
  - click: {menu: Settings > Science Mode}
  - click: "7"
  - click: "×"
  - click: "8"
  - click: "+"
  - click: "3"
  - click: ")"
  - click: AC
  - type: "7*8+"
  - click: sin
  - click: "3"
  - click: "0"
  - click: ")"
  - click: "="
  - expect: "56.5"
  - click: MS
  - click: Rad
  - click: {menu: Settings > Configure KCalc}
  - ui_action: {label: Set decimal precision, value: "true"}
  - ui_action: {label: Set decimal precision, value: "3"}
  - ui_action: {label: Octal, value: "3"}
  - click: Constants
  - ui_action: {role: textbox, right_of: C2, value: "1.19"}
  - click: {row: C3, text: Predefined}
  - click: {menu: Mathematics > Golden Ratio}
  - click: OK
  - click: {menu: Constants > Mathematics > Pi}
  - expect: {file: "~/.config/kcalcrc", contains: "1.19"}
  - expect: "3.142"
