name: Wine's console runs commands and keeps settings
display: {app: wine, args: [wineconsole], sandbox: true}
timeout_ms: 60000
steps:
  - wait: {text: Microsoft Windows, timeout_ms: 160000}
  - type: "mkdir C:\\Reports\ncd /d C:\\Reports\necho Quarterly total 4217> notes.txt\ndir\n"
  - expect: {file: ~/.wine/drive_c/Reports/notes.txt, contains: Quarterly total 4217}
  - click: {button: right, text: Directory of}
  - click: {menu: Properties}
  - click: Large
  - ui_action: {label: Buffer size, value: "120"}
  - ui_action: {label: Remove duplicates, value: "true"}
  - click: Configuration
  - ui_action: {label: Width, within: Buffer zone, value: "100"}
  - ui_action: {label: Height, within: Window size, value: "30"}
  - ui_action: {label: Edition, value: Emacs}
  - click: OK
  - expect: {registry: 'HKCU\Console\C:_windows_syswow64_cmd.exe\HistoryBufferSize', value: "120"}
  - type: "exit\n"
  - expect: {exit_code: 0}
