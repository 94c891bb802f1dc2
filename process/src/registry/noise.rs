//! Recognises what Wine writes to the registry by itself, as seen with Wine 8 and 10.
//!
//! Where an installer writes to the same key, as for fonts and RunOnce, a rule names Wine's values and not the key.

use std::sync::LazyLock;

use regex::{RegexSet, RegexSetBuilder};

use super::changes::{KeyChange, ValueChange};
use crate::change::ChangeKind;

/// The user's formats for numbers and dates. Wine rewrites them only when it finds another locale in `Locale`.
const FORMATS: &str = "HKCU/Control Panel/International";

/// Patterns for `KEY` when it is empty, and for `KEY NAME=VALUE` with a tab for the space. A key has slashes here, and
/// is written as in the 64-bit view.
const ROUTINE: [&str; 13] = [
    // Wine lists the host's fonts at each start.
    r"^HKCU/Software/Wine/Fonts(/External Fonts|/Cache.*)?(\t|$)",
    r"^HKLM/Software/Microsoft/Windows( NT)?/CurrentVersion/Fonts\t.*=(Z:|\\.\?\\unix)\\.*fonts?\\",
    // It picks the system's fonts by the locale and the scale.
    r"^HKLM/Software/Microsoft/Windows( NT)?/CurrentVersion/Fonts\t(Courier|MS Sans Serif|MS Serif|Small Fonts)=\w+\.fon$",
    r"^HKLM/Software/Microsoft/Windows NT/CurrentVersion/FontSubstitutes\t(MS Shell Dlg|Tms Rmn)=",
    r"^HKLM/System/CurrentControlSet/(Control/FontAssoc/|Hardware Profiles/Current/Software/Fonts\t)",
    // It describes the screen, the locale and the machine.
    r"^HKLM/System/CurrentControlSet/(Control/Class/\{4D36E96[8E]-|Enum/(DISPLAY/|PCI/VEN_0000))",
    r"^HKCU/(Control Panel/International/[^/\t]+|Keyboard Layout/Preload|Volatile Environment)(/|\t|$)",
    r"^HKLM/System/CurrentControlSet/Control/DeviceClasses/[^/]+/##\?#(display#|pci#ven_0000)",
    r"^HKLM/System/CurrentControlSet/Control/(Nls/(Codepage|Language|Locale)|TimeZoneInformation|ComputerName/\w+)\t",
    r"^HKLM/System/CurrentControlSet/Services/Tcpip/Parameters\t(Domain|Hostname)=",
    r"^HKLM/Software/Microsoft/Cryptography\tMachineGuid=",
    // Looking at these keys creates or removes them.
    r"^HK../Software/Microsoft/Windows/CurrentVersion/(Run(Once|Services|ServicesOnce)?|Explorer/ComDlg32/\w+)$",
    r"^HKLM/Software/Microsoft/Windows NT/CurrentVersion/NetworkCards(/|$)",
];

/// The same for what Wine adds at the end of making a prefix, and then leaves alone.
const ADDED_ONCE: [&str; 8] = [
    r"^HKCU/Control Panel/International(\t|$)",
    r"^HKLM/Software/Microsoft/AudioCompressionManager/DriverCache/",
    r"^HKLM/Software/Microsoft/Windows NT/CurrentVersion/ProfileList(/S-1-5-21-0-0-0-1000)?\t",
    r"^HKLM/Software/Microsoft/Windows/CurrentVersion\t((Common|Program)(Files|W6432)\w*( \(x86\))?|FirstInstallDateTime|ProductId)=",
    r"^HKLM/System/CurrentControlSet/Control/Class/\{(4D36E97D|745A17A0)-[^/]+\}(\t(Class)?=|/\d+\tInfPath=(wine\w+|input)\.inf|/\d+\tInfSection=device_section$)",
    r"^HKLM/System/CurrentControlSet/Control/DeviceClasses/[^/]+/##\?#hid#vid_845e",
    r"^HKLM/System/CurrentControlSet/Enum/(ROOT/WINE/|WINEBUS/|HID/VID_845E)",
    r"^HKLM/System/CurrentControlSet/Services/wine(bth|bus|hid|usb)\t",
];

/// Takes Wine's own values out of a change. False if nothing is left of it.
pub(super) fn remove_routine(change: &mut KeyChange) -> bool {
    static RULES: LazyLock<[RegexSet; 2]> = LazyLock::new(|| {
        let build = |rules: &[&str]| RegexSetBuilder::new(rules).case_insensitive(true).build().unwrap_or_default();
        [build(&ROUTINE), build(&ADDED_ONCE)]
    });
    let [routine, added_once] = &*RULES;
    let is_routine =
        |text: &str, kind: ChangeKind| routine.is_match(text) || kind == ChangeKind::Added && added_once.is_match(text);
    let key = change.key.replace(r"\Wow6432Node\", r"\").replace('\\', "/");
    if change.values.is_empty() {
        return !is_routine(&key, change.change);
    }
    let is_new_locale = |value: &ValueChange| value.name == "Locale" && value.change == ChangeKind::Changed;
    if key.eq_ignore_ascii_case(FORMATS) && change.values.iter().any(is_new_locale) {
        return false;
    }
    change.values.retain(|value| !is_routine(&format!("{key}\t{}={}", value.name, value.value), value.change));
    !change.values.is_empty()
}
