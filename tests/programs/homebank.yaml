name: HomeBank makes a wallet and records two transactions
display:
  app: homebank
  sandbox: true
  cwd: "~"
timeout_ms: 60000
steps:
  - wait_for_window: {}
  - click: Show this window next time
  - click: Create a new file
  - click: Next
  - ui_action: {label: Title, value: Ada Lovelace}
  - click: Next
  - click: Next
  - click: Next
  - ui_action: {label: Name, value: Everyday}
  - ui_action: {label: Type, value: Cash}
  - click: Next
  - click: Apply
  - click: {menu: Transactions > Add}
  - ui_action: {label: Date, value: "12/24/26"}
  - ui_action: {label: Amount, value: "-42.5"}
  - ui_action: {label: Payment, value: Debit card}
  - ui_action: {label: Payee, value: Grocer}
  - ui_action: {label: Tags, value: xmas}
  - click: Add
  - click: Income
  - ui_action: {label: Amount, value: "1500"}
  - ui_action: {label: Category, value: Salary}
  - click: Add
  - click: Close
  - click: {menu: Edit > Preferences}
  - ui_action: {label: Range, value: This Year}
  - ui_action: {label: Max items, value: "7"}
  - click: Transactions
  - click: OK
  - click: {menu: File > Save As}
  - ui_action: {label: Name, value: wallet.xhb}
  - click: Save
  - expect: {file: "~/wallet.xhb", contains: 'date="739974" amount="-42.5"'}
