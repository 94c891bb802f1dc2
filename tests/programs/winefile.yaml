name: winefile opens a folder and keeps a font
display: {app: wine, args: [winefile, 'C:\'], sandbox: true}
steps:
  - wait: {text: Options, timeout_ms: 120000}
  - click: {below: My Computer, count: 2, text: "(C:)"}
  - click: {below: My Computer, count: 2, text: windows}
  - expect: win.ini
  - click: {menu: Options > Font}
  - ui_action: {label: Font, value: DejaVu Sans Mono}
  - click: OK
  - click: {menu: Options > Save settings on exit}
  - click: {menu: File > Exit}
  # "Mono" in UTF-16.
  - expect: {registry: 'HKCU\Software\Wine\WineFile\logfont', contains: 4d 00 6f 00 6e 00 6f 00}
