# yaml-language-server: $schema=../../../docs/scenario.schema.json
name: Cancelling the installer installs nothing
display: {app: wine, args: [../setup.exe]}
timeout_ms: 120000 # the first step includes making a Wine prefix
steps:
  - click: Cancel
  - expect: {exit_code: 1, no_file: "~/.wine/drive_c/Program Files/Demo App"}
