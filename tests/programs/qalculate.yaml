name: Qalculate imports a CSV file and sums a column
display: {app: qalculate-qt, shell: "${OFFERED_SHELL}", sandbox: true, home_from: documents, cwd: "~"}
steps:
  - wait_for_window: {timeout_ms: 60000}
  - click: Menu
  - click: Import CSV File
  - ui_action: {label: File, value: prices.csv}
  - click: vectors
  - ui_action: {label: Name, value: shop}
  - ui_action: {label: Delimiter, value: Semicolon}
  - click: OK
  - ui_action: {role: textbox, nth: 1, value: total(shop_price)/7}
  - key: Return
  - click: Mode
  - click: {below: Result Base, text: Hexadecimal}
  - expect: A.B6DB6DB
