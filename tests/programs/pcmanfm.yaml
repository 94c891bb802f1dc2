name: PCManFM-Qt makes, renames and moves a file, and changes preferences
display:
  app: pcmanfm-qt
  sandbox: true
  cwd: "~"
timeout_ms: 60000
steps:
  - wait_for_window: {}
  - click: {menu: File > Create New > Folder}
  - wait_for_window: "^Create Folder$"
  - type: Reports
  - click: OK
  - click: {menu: File > Create New > Blank File}
  - wait_for_window: "^Create File$"
  - type: "notes.txt\n"
  - click: {button: right, text: notes.txt}
  - click: Rename
  - key: ctrl+a
  - type: "plan.txt\n"
  - drag: {text: plan.txt, to_text: Reports}
  - click: Move here
  - click: {count: 2, text: Reports}
  - click: {menu: Edit > Preferences}
  - ui_action: {label: Default view mode, value: Compact View}
  - ui_action: {label: Number of recent files, value: "5"}
  - click: Select newly created files
  - click: Display
  - ui_action: {label: Size of big icons, value: "64 x 64"}
  - click: OK
  - click: {menu: Bookmarks > Add to Bookmarks}
  - expect: {file: "~/Reports/plan.txt"}
  - expect: {file: "~/.config/pcmanfm-qt/default/settings.conf", contains: "BigIconSize=64"}
