; Field Notes for Inno Setup. build.sh defines Version.

[Setup]
AppId=FieldNotes
AppName=Field Notes
AppVersion={#Version}
DefaultDirName={autopf}\Field Notes
DisableProgramGroupPage=yes
OutputDir=build
OutputBaseFilename=setup-{#Version}
WizardStyle=modern

[Types]
Name: custom; Description: "Custom installation"; Flags: iscustom

[Components]
Name: program; Description: "Program files"; Types: custom; Flags: fixed
Name: manual; Description: "Manual"; Types: custom
Name: samples; Description: "Sample notes"

[Files]
Source: build\{#Version}\notes.exe; DestDir: "{app}"; Components: program; Flags: ignoreversion
Source: manual.txt; DestDir: "{app}"; Components: manual
Source: sample.txt; DestDir: "{app}\samples"; Components: samples

[Icons]
Name: "{autoprograms}\Field Notes"; Filename: "{app}\notes.exe"

[Registry]
Root: HKLM; Subkey: "Software\Field Notes"; Flags: uninsdeletekey
Root: HKLM; Subkey: "Software\Field Notes"; ValueType: string; ValueName: Dir; ValueData: "{app}"
Root: HKLM; Subkey: "Software\Field Notes"; ValueType: string; ValueName: Version; ValueData: "{#Version}"
Root: HKCU; Subkey: "Software\Microsoft\Windows\CurrentVersion\Run"; ValueType: string; ValueName: "Field Notes"; \
    ValueData: """{app}\notes.exe"""; Flags: uninsdeletevalue
