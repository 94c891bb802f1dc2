# yaml-language-server: $schema=../../docs/scenario.schema.json
# ./build.sh msi && diorama test msi.yaml
name: Field Notes installs, runs, upgrades and uninstalls (MSI)
display: {app: build/notes-1.0.msi}
steps:
  # Install, to another folder and with other components.
  - wait_for_window: {pattern: Setup, timeout_ms: 120000} # the first run makes a Wine prefix
  - click: {label: Install to}
  - key: ctrl+a
  - type: 'C:\Apps\Field Notes'
  - click: Next
  - ui_action: {role: checkbox, name: Manual, value: false}
  - ui_action: {role: checkbox, name: Sample notes, value: true}
  - click: {role: button, name: Install}
  - expect: Setup has finished
  - click: {role: button, name: Finish}
  - expect: {exit_code: 0}
  - expect: {file: 'C:\Apps\Field Notes\samples\sample.txt', contains: herons}
  - expect: {no_file: 'C:\Apps\Field Notes\manual.txt'}
  - expect: {file: 'C:\**\Start Menu\Programs\Field Notes.lnk'}
  - expect: {registry: 'HKLM\Software\Field Notes\Dir', value: 'C:\Apps\Field Notes\'}
  - expect: {registry: 'HKLM\Software\Field Notes\Backups', value: 10}

  # Run.
  - launch: {app: wine, args: ['C:\Apps\Field Notes\notes.exe']}
  - expect: This is version 1.0
  - click: Quit
  - expect: {exit_code: 0}

  # Upgrade. The folder and the components stay.
  - launch: build/notes-2.0.msi
  - click: {role: button, name: Upgrade}
  - expect: Setup has finished
  - click: {role: button, name: Finish}
  - expect: {exit_code: 0}
  - expect: {registry: 'HKLM\Software\Field Notes\Version', matches: '^2\.'}
  - expect: {file: 'C:\Apps\Field Notes\samples\*.txt', no_file: 'C:\Apps\Field Notes\manual.txt'}
  - launch: {app: wine, args: ['C:\Apps\Field Notes\notes.exe']}
  - expect: This is version 2.0
  - click: Quit
  - expect: {exit_code: 0}

  # Uninstall, and check what is left.
  - launch: build/notes-2.0.msi
  - click: {role: button, name: Remove}
  - expect: Setup has finished
  - click: {role: button, name: Finish}
  - expect: {exit_code: 0}
  - expect: {no_file: 'C:\Apps\Field Notes'}
  - expect: {no_file: 'C:\**\Field Notes*'}
  - expect: {no_registry: 'HKLM\Software\Field Notes'}
