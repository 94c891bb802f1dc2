# yaml-language-server: $schema=../../../docs/scenario.schema.json
name: The installer copies the samples if asked to
display: {app: wine, args: [../setup.exe]}
timeout_ms: 120000 # the first step includes making a Wine prefix
steps:
  - click: Next
  - click: I accept the terms
  - click: Next
  - expect: Choose Components
  - click: Next
  - click: Install
  - click: "Yes"
  - expect: Installation Complete
  - expect: {file: "~/.wine/drive_c/Program Files/Demo App/samples.txt"}
