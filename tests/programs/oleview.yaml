name: OLE View changes a setting, opens a type library and saves an interface
display:
  app: wine
  args: [oleview]
  sandbox: true
  cwd: "~"
timeout_ms: 60000
steps:
  - wait_for_window: {}
  - click: {menu: File > System Configuration}
  - click: Cancel
  - ui_action: {text: Type Libraries, action: expand}
  - click: {menu: View > Toolbar}
  - scroll: {until: OLE Automation, role: tree}
  - click: {menu: File > System Configuration}
  - ui_action: {label: Enable Distributed COM, value: "false"}
  - click: OK
  - expect: {registry: 'HKLM\Software\Microsoft\OLE\EnableDCOM', value: "N"}
  - click: "OLE Automation (ver. 2.0)"
  - click: {menu: Object > View}
  - click: coclass StdPicture
  - expect: {text: "coclass StdPicture {", exact: true, partial: true}
  - click: {role: item, name: interface IDispatch}
  - click: {menu: File > Save As}
  - ui_action: {label: File name, value: dispatch.idl}
  - click: Save
  - expect: {file: ~/dispatch.idl, contains: GetIDsOfNames}
