name: GHex overwrites and replaces bytes, takes preferences and saves a copy
display: {app: ghex, args: [sample.bin], sandbox: true, home_from: firmware, cwd: "~"}
timeout_ms: 60000
steps:
  - wait_for_window: sample.bin
  - click: {role: button, name: Main menu}
  - click: Jump to Byte
  - ui_action: {label: Jump to byte, value: "0x105"}
  - click: Jump
  - expect: "Offset: 0x105"
  - type: "31323334"
  - click: {role: button, name: Main menu}
  - click: Find and Replace
  - type: "726564"
  - ui_action: {label: Replace With, value: 74616E}
  - click: Replace All
  - expect: 3 replacements made
  - click: Close
  - click: {role: button, name: Main menu}
  - click: Preferences
  - ui_action: {label: Use system default, value: "false"}
  - ui_action: {label: Dark mode, value: "true"}
  - click: Printing
  - expect: Header font
  - ui_action: {label: Print alternating shaded rows, value: "true"}
  - click: {role: button, name: Close, window: Preferences}
  - click: {role: button, name: Main menu}
  - click: Save As
  - ui_action: {label: Name, value: patched.bin}
  - click: Save
  - expect: {file: ~/patched.bin, contains: size=1234;color=tan;END}
  - expect: {file: ~/patched.bin, contains: name=alpha;color=tan;}
  - expect: {file: ~/sample.bin, contains: size=0000;color=red;END}
