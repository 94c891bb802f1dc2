# yaml-language-server: $schema=../../../docs/scenario.schema.json
name: The installer goes on only once the licence is accepted
display: {app: wine, args: [../setup.exe]}
timeout_ms: 120000 # the first step includes making a Wine prefix
steps:
  - click: Next
  - expect: {role: button, name: Next >, state: disabled}
  - click: I accept the terms
  - expect: {role: button, name: Next >, state: enabled}
