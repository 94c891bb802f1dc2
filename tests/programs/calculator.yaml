name: GNOME Calculator multiplies and converts
display: {app: gnome-calculator, shell: "${OFFERED_SHELL}", sandbox: true}
steps:
  - click: {text: Basic, timeout_ms: 60000}
  - click: Advanced
  - click: "9"
  - click: Clear Display
  - click: "7"
  - click: "×"
  - click: "6"
  - click: "="
  - click: Primary menu
  - click: Preferences
  - ui_action: {label: Thousands separators, value: "true"}
  - click: {role: button, name: Close, window: Preferences}
  - ui_action: {text: Angle, value: Length}
  - ui_action: {role: combobox, left_of: to, value: Miles}
  - ui_action: {role: combobox, right_of: to, value: Centimeters, timeout_ms: 60000}
  - expect: 42 mi
  - expect: {role: label, name: "6.7592×10⁶ cm"}
