name: LibreOffice Calc sums, formats and saves
display: {app: localc, args: [--norestore], shell: "${OFFERED_SHELL}", sandbox: true, cwd: "~"}
timeout_ms: 120000
steps:
  - click: {window: Tip of the Day, text: OK}
  - type: {window: Untitled, text: "Größe 日本 👈\t1200.5\nRent\t34\nTotal\t=SUM(B1:B2)\n"}
  - key: ctrl+Home
  - key: shift+Right
  - key: {combo: shift+Down, count: 2}
  - click: Format
  - click: Number Format
  - click: Currency
  - expect: {control_id: B3, name: "1234.5"}
  - click: "$34.00"
  - key: ctrl+s
  - key: {window: ^Save, combo: ctrl+a}
  - type: "budget.csv\n"
  - click: Use Text CSV
  - click: {window: Export Text File, text: OK}
  - expect:
      file: ~/budget.csv
      contains: "Größe 日本 👈,\"$1,200.50\"\nRent,$34.00\nTotal,\"$1,234.50\"\n"
