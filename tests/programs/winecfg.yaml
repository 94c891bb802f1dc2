name: winecfg sets a version, an override and a desktop
display: {app: wine, args: [winecfg], sandbox: true}
steps:
  - wait: {text: Libraries, timeout_ms: 120000}
  - ui_action: {label: Windows Version, value: Windows 10}
  - click: Libraries
  - ui_action: {label: New override for library, value: d3d9}
  - click: Add
  - click: {within: Existing overrides, text: d3d9}
  - click: Edit
  - click: Native (Windows)
  - click: OK
  - click: Graphics
  - ui_action: {name: Emulate a virtual desktop, value: "true"}
  - ui_action: {label: Desktop size, value: "1024"}
  - ui_action: {role: textbox, right_of: X, value: "768"}
  - click: OK
  - expect: {registry: 'HKCU\Software\Wine\DllOverrides\d3d9', value: native}
  - expect: {registry: 'HKCU\Software\Wine\Explorer\Desktops\Default', value: 1024x768}
  - expect: {registry: 'HKLM\Software\Microsoft\Windows NT\CurrentVersion\ProductName', contains: Windows 10}
