; A wizard with a tree of components that scrolls, and tasks. It writes what was chosen to receipt.txt, beside itself.

[Setup]
AppName=Studio
AppVersion=1.0
CreateAppDir=no
Uninstallable=no
DisableReadyPage=yes
DisableFinishedPage=yes
OutputDir=.
OutputBaseFilename=setup
WizardStyle=modern

[Types]
Name: typical; Description: "Typical installation"
Name: full; Description: "Full installation"
Name: custom; Description: "Custom installation"; Flags: iscustom

[Components]
Name: core; Description: "Program files"; Types: typical full custom; Flags: fixed
Name: help; Description: "Help files"; Types: typical full
Name: help\en; Description: "English"; Types: typical full
Name: help\de; Description: "German"; Types: full
Name: tools; Description: "R&D tools"; Types: full; ExtraDiskSpaceRequired: 3145728
#define Number
#sub Plugin
Name: plugin{#Number}; Description: "Plugin {#Number}"
#endsub
#for {Number = 1; Number <= 30; Number++} Plugin

[Tasks]
Name: desktop; Description: "Create a &desktop shortcut"; GroupDescription: "Icons & links:"; Flags: unchecked
Name: everyone; Description: "For &everyone"; GroupDescription: "Users:"; Flags: exclusive
Name: me; Description: "For me && my guests"; GroupDescription: "Users:"; Flags: exclusive unchecked

[Code]
procedure CurStepChanged(Step: TSetupStep);
var
  Receipt: String;
begin
  if Step = ssPostInstall then
  begin
    Receipt := 'components=' + WizardSelectedComponents(False) + '; tasks=' + WizardSelectedTasks(False);
    SaveStringToFile(ExpandConstant('{src}\receipt.txt'), Receipt, False);
  end;
end;
