name: regedit makes a key and exports it
display: {app: wine, args: [regedit], sandbox: true}
steps:
  - wait: {text: HKEY_CURRENT_USER, timeout_ms: 120000}
  - click: {count: 2, text: HKEY_CURRENT_USER}
  - click: {button: right, text: Software}
  - click: {menu: New > Key}
  - type: "Acme\n"
  - click: {menu: Edit > New > String Value}
  - type: "InstallDir\n"
  - click: {count: 2, text: InstallDir}
  - ui_action: {label: Value data, value: 'C:\Apps\Acme'}
  - click: OK
  - click: {menu: Edit > New > DWORD Value}
  - type: "Retries\n"
  - click: {count: 2, text: Retries}
  - click: Decimal
  - ui_action: {label: Value data, value: "250"}
  - click: OK
  - expect: {row: Retries, text: "0x000000fa (250)"}
  - click: {menu: Registry > Export Registry File}
  - ui_action: {label: File name, value: 'C:\acme.reg'}
  - ui_action: {label: Files of type, value: "Win9x/NT4 Registry Files (REGEDIT4)"}
  - expect: {name: Selected branch, state: checked}
  - click: Save
  - expect: {file: 'C:\acme.reg', matches: '(?s)^REGEDIT4.*InstallDir.*"Retries"=dword:000000fa'}
  - expect: {registry: 'HKCU\Software\Acme\InstallDir', value: 'C:\Apps\Acme'}
