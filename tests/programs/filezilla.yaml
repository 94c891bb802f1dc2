name: FileZilla stores a site, takes a setting and exports its sites
display: {app: filezilla, sandbox: true, cwd: "~"}
timeout_ms: 60000
steps:
  - wait_for_window: Welcome
  - click: OK
  - click: {menu: ["File > Site Manager"]}
  - click: New site
  - type: Backup box
  - ui_action: {label: Protocol, value: SFTP - SSH File Transfer Protocol}
  - ui_action: {label: Host, value: backup.invalid}
  - ui_action: {label: Logon Type, value: Ask for password}
  - ui_action: {label: User, value: ada}
  - ui_action: {label: Comments, value: "Nightly copies, Zürich"}
  - click: OK
  - ui_action: {label: Do not save passwords, value: "true"}
  - click: OK
  - click: {menu: ["Edit > Settings"]}
  # The tooltip of the field under the pointer would cover the list.
  - pointer_move: Select page
  - click: Transfers
  - ui_action: {label: Maximum simultaneous transfers, value: "4"}
  - click: OK
  - click: {menu: ["View > Directory listing filters"]}
  - ui_action: {label: Configuration files, within: Local filters, value: "true"}
  - click: OK
  - click: {menu: ["File > Export"]}
  - click: Export Site Manager entries
  - click: OK
  - ui_action: {label: Name, value: "~/sites.xml"}
  - click: Save
  - expect: {file: "~/sites.xml", matches: '(?s)backup\.invalid.*<User>ada<.*Backup box'}
