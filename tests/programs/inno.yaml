name: The Inno Setup IDE writes a script with its wizard
display:
  app: wine
  args: ["${DIORAMA_WINDOWS_TOOLS}/inno/Compil32.exe"]
  sandbox: true
  share_ro: ["${DIORAMA_WINDOWS_TOOLS}/inno"]
steps:
  - wait: {text: Script Wizard, timeout_ms: 120000}
  - click: Create a new script file using the Script Wizard
  - click: OK
  - click: Next
  - ui_action: {label: Application name, value: Field Notes}
  - ui_action: {label: Application version, value: "2.3"}
  - ui_action: {label: Application publisher, value: "Åcme & Sons"}
  - click: Next
  - ui_action: {label: Application destination base folder, value: "(Custom)"}
  - type: '{sd}\Apps'
  - click: Next
  - click: "Add file(s)"
  - click: iszlib.dll
  - click: Open
  - ui_action: {name: "The application doesn't have a main executable file", value: "true"}
  - click: Next
  - click: Next
  - click: Next
  - click: Non administrative install mode
  - click: Next
  - click: Next
  - scroll: {until: Norwegian, within: Languages}
  - ui_action: {name: Norwegian, value: "true"}
  - ui_action: {name: Ukrainian, value: "true"}
  - click: Next
  - click: Next
  - click: Next
  - click: Finish
  - click: "No"
  - expect: Field Notes
  - click: {partial: true, count: 2, text: mysetup}
  - type: fieldnotes
  - click: {control_id: SaveButton}
  - ui_action: {label: Save in, value: Documents}
  - ui_action: {label: File name, value: notes.iss}
  - click: Save
  - expect: {file: 'C:\users\*\Documents\notes.iss', matches: "(?s)Åcme & Sons.*=fieldnotes.*Norwegian.isl.*Ukrainian.isl.*iszlib.dll"}
