# yaml-language-server: $schema=../../docs/scenario.schema.json
# ./build.sh inno PATH/TO/ISCC.exe && diorama test inno.yaml
name: Field Notes installs, runs, upgrades and uninstalls (Inno Setup)
display: {app: build/setup-1.0.exe}
steps:
  # Install, to another folder and with other components.
  - wait_for_window: {pattern: Setup, timeout_ms: 120000} # the first run makes a Wine prefix
  - ui_action: {role: textbox, value: 'C:\Apps\Field Notes'}
  - click: Next
  - ui_action: {role: item, name: Manual, value: false}
  - ui_action: {role: item, name: Sample notes, value: true}
  - click: Next
  - click: {role: button, name: Install}
  - click: {role: button, name: Finish}
  - expect: {exit_code: 0}
  - expect: {file: 'C:\Apps\Field Notes\samples\sample.txt', contains: herons}
  - expect: {no_file: 'C:\Apps\Field Notes\manual.txt'}
  - expect: {file: 'C:\**\Start Menu\Programs\Field Notes.lnk'}
  - expect: {registry: 'HKLM\Software\Field Notes\Dir', value: 'C:\Apps\Field Notes'}
  - expect: {registry: 'HKCU\Software\Microsoft\Windows\CurrentVersion\Run\Field Notes', contains: notes.exe}

  # Run.
  - launch: {app: wine, args: ['C:\Apps\Field Notes\notes.exe']}
  - expect: This is version 1.0
  - click: Quit
  - expect: {exit_code: 0}

  # Upgrade. The folder and the components stay.
  - launch: build/setup-2.0.exe
  - expect: {role: item, name: Sample notes, state: checked}
  - click: Next
  - click: {role: button, name: Install}
  - click: {role: button, name: Finish}
  - expect: {exit_code: 0}
  - expect: {registry: 'HKLM\Software\Microsoft\Windows\CurrentVersion\Uninstall\FieldNotes_is1\DisplayVersion', matches: '^2\.'}
  - launch: {app: wine, args: ['C:\Apps\Field Notes\notes.exe']}
  - expect: This is version 2.0
  - click: Quit
  - expect: {exit_code: 0}

  # Uninstall, and check what is left.
  - launch: {app: wine, args: ['C:\Apps\Field Notes\unins000.exe']}
  - click: "Yes"
  - expect: successfully removed
  - click: OK
  - expect: {exit_code: 0}
  - expect: {no_file: 'C:\Apps\Field Notes'}
  - expect: {no_file: 'C:\**\Field Notes*'}
  - expect: {no_registry: 'HKLM\Software\Field Notes'}
  - expect: {no_registry: 'HKCU\Software\Microsoft\Windows\CurrentVersion\Run\Field Notes'}
  - expect: {no_registry: 'HKLM\Software\Microsoft\Windows\CurrentVersion\Uninstall\FieldNotes_is1'}
