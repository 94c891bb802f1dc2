name: Explorer goes to a folder and renames a file
display: {app: wine, args: [explorer], sandbox: true, cwd: "~"}
timeout_ms: 60000
steps:
  - wait: {text: Location, timeout_ms: 120000}
  - ui_action: {label: Location, value: 'C:\windows'}
  - key: Return
  - click: {button: right, text: system.ini}
  - click: Rename
  - type: "backup.ini\n"
  - expect: {file: 'C:\windows\backup.ini', no_file: 'C:\windows\system.ini', contains: "[mci]"}
