; A wizard with a license, a text field and an optional task. It writes what was entered to receipt.txt, beside itself.

[Setup]
AppName=Field Notes
AppVersion=1.0
DefaultDirName={sd}\Field Notes
DisableDirPage=yes
LicenseFile=license.txt
OutputDir=.
OutputBaseFilename=setup
WizardStyle=modern

[Tasks]
Name: samples; Description: "Add the sample notes"; Flags: unchecked
Name: backups; Description: "Keep daily backups"; Flags: unchecked

[Files]
Source: notes.txt; DestDir: "{app}"
Source: notes.txt; DestDir: "{app}\samples"; Tasks: samples

[Code]
var
  OwnerPage: TInputQueryWizardPage;

procedure InitializeWizard;
begin
  OwnerPage := CreateInputQueryPage(wpLicense, 'Owner', 'Who will use Field Notes?', '');
  OwnerPage.Add('Full name:', False);
end;

procedure CurStepChanged(Step: TSetupStep);
var
  Receipt: String;
begin
  if Step = ssPostInstall then
  begin
    Receipt := 'owner=' + OwnerPage.Values[0] + '; tasks=' + WizardSelectedTasks(False) + '; folder=' + WizardDirValue;
    SaveStringToFile(ExpandConstant('{src}\receipt.txt'), Utf8Encode(Receipt), False);
  end;
end;
