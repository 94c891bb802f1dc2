name: Gnumeric adds a column, formats it and saves
display: {app: gnumeric, args: [stock.csv], shell: "${OFFERED_SHELL}", sandbox: true, home_from: documents, cwd: "~"}
steps:
  - wait: {text: Melons, timeout_ms: 60000}
  - click: Price
  - key: Right
  - type: "Total\n=B2*C2\n=B3*C3\n=B4*C4\n=B5*C5\n"
  - click: "6.5"
  - click: {menu: Format > Cells > Format}
  - click: {within: Categories, text: Number}
  - ui_action: {label: Decimal places, value: "3"}
  - click: OK
  - expect: Sum = 6.500
  - click: {menu: File > Save As}
  - ui_action: {label: Name, value: report.xml}
  - ui_action: {label: File type, value: Gnumeric XML uncompressed}
  - click: Save
  - expect: {file: ~/report.xml, matches: '(?s)Format="0\.000".*=B2\*C2'}
