name: Xarchiver makes an archive, changes it and extracts it
display: {app: xarchiver, sandbox: true, home_from: orchard/payload, cwd: "~"}
timeout_ms: 60000
steps:
  - wait_for_window: archiver
  - click: {menu: ["Archive > New"]}
  - click: Home
  - ui_action: {label: Archive type, value: zip}
  - ui_action: {label: Name, value: notes.zip}
  - click: Create
  - click: {menu: ["Action > Add"]}
  - click: Home
  - click: alpha.txt
  - click: {modifiers: [shift], text: gamma.txt}
  - click: Options
  - ui_action: {label: Compression, value: "9"}
  - click: Add
  - click: {button: right, text: beta.txt}
  - click: Rename
  - type: "delta.txt\n"
  - wait: {text: delta.txt}
  - click: gamma.txt
  - click: {menu: Action > Delete}
  - click: OK
  - expect: {no_text: gamma.txt}
  - click: {menu: ["Action > Preferences"]}
  - click: Sort archive by filename
  - click: Window
  - ui_action: {label: Icons size, value: large}
  - ui_action: {label: Show archive location bar, value: "false"}
  - click: Archive
  - ui_action: {label: Preferred archive format, value: tar.gzip}
  - click: OK
  - click: {role: button, name: Extract}
  - ui_action: {label: Extract to, value: "out"}
  - click: Extract
  - expect: {file: "~/out/notes/delta.txt", contains: beta text}
  - expect: {no_file: "~/out/notes/gamma.txt"}
  - click: {menu: ["Archive > Quit"]}
  - expect: {file: "~/.config/xarchiver/xarchiverrc", contains: "sort_filename_content=true"}
