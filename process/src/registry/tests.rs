//! Lookups and comparisons on a registry as Wine saves it.

use super::*;

const MACHINE: &str = r#"
[Software\\Acme] 1700000000
#time=1dd0
@="the default"
"Dir"="C:\\Apps\\\"Acme\""
"Count"=dword:0000002a
"Full"=dword:ffffffff
"Big"=hex(b):00,00,00,00,01,00,00,00
"Bytes"=hex:de,ad,\
  be,ef
"List"=str(7):"one\0two\0"
"Path"=str(2):"%SystemRoot%\\x"

[Software\\Classes\\*\\shell\\Acme] 1700000000

[Software\\Classes\\Wow6432Node\\CLSID\\{1}] 1700000000

[Software\\Shared] 1700000000
"C:\\windows\\a.dll"=dword:00000001
"C:\\Apps\\"=""

[Software\\Wow6432Node\\Old\\Inner] 1700000000
"Bits"="32"

[System\\ControlSet001\\Services\\Acme] 1700000000
"Start"=dword:00000002

[System\\CurrentControlSet] 1700000000
#link
"SymbolicLinkValue"=str(6):"\\Registry\\Machine\\System\\ControlSet001"

[System\\Loop] 1700000000
#link
"SymbolicLinkValue"=str(6):"\\Registry\\Machine\\System\\Loop\\Loop"
"#;
const USER: &str = r#"
[Software\\Classes\\.acme] 1700000000
@="Acme.File"

[Software\\Zo\xeb \[\x65e5\]] 1700000000
"Gr\xf6\x00dfe"="\xd83d\xde00\n\1"
"#;

fn snapshot(machine: &str, user: &str) -> Snapshot {
    Snapshot(format!("\n{ROOT_LINE}0\n{machine}\n{ROOT_LINE}1\n{user}").into_bytes().into())
}

fn path(written: &str) -> RegistryPath {
    written.to_owned().try_into().unwrap()
}

fn find(written: &str) -> Vec<Found> {
    snapshot(MACHINE, USER).find(&path(written)).found
}

#[test]
fn paths_are_found_as_testers_write_them() {
    let present = [
        r"HKLM",
        r"hkey_local_machine\SOFTWARE\acme\",
        r"Computer\HKEY_LOCAL_MACHINE\Software\Acme\Dir",
        r"HKLM:\Software\Acme\dir\",
        r"[HKLM\Software\Acme]",
        r"HKLM\\Software\\Shared\\C:\\windows\\a.dll",
        r"HKLM\Software\Shared\C:\Apps\",
        r"HKLM\Software\Acme\(Default)",
        r"HKLM\Software\Old",
        r"HKLM32\Software\Old\Inner\Bits",
        r"HKLM\Software\WOW6432Node\Old",
        r"HKLM\System\CurrentControlSet\Services\Acme\Start",
        r"HKCR\.acme",
        r"HKCR\CLSID\{1}",
        r"HKCR32\*\shell\Acme",
        r"HKU\S-1-5-21-0-0-0-1000\Software\ZOË [日]\GRÖßE",
    ];
    let absent = [
        r"HKLM\Software\Acm",
        r"HKLM\Software\Acme\Dir\More",
        r"HKLM\Software\Old\(Default)",
        r"HKLM64\Software\Old",
        r"HKLM32\Software\Acme",
        r"HKCU\Software\Acme",
        r"HKLM\System\Loop",
    ];
    present.iter().for_each(|written| assert!(!find(written).is_empty(), "{written}"));
    absent.iter().for_each(|written| assert!(find(written).is_empty(), "{written}"));
    for written in ["", r"Software\Acme", "HKLM/Software", r"HKLMX\Software", "HKLM\\Software\tools", r"HKU\Other"] {
        assert!(RegistryPath::try_from(written.to_owned()).is_err(), "{written}");
    }
    assert!(path(r"HKLM\Software\Acme*").doubt().is_some() && path(r"HKCR\*\shell").doubt().is_none());
}

#[test]
fn values_of_each_type_equal_what_people_write() {
    let cases: [(&str, &[&str], &[&str]); 8] = [
        ("", &["the default"], &["The default", ""]),
        ("Dir", &[r#"C:\Apps\"Acme""#], &[r"C:\Apps"]),
        ("Count", &["42", "0x2A", "0x0000002a", "dword:0000002a"], &["2a", "0x42", "42.5", "-42", ""]),
        ("Full", &["4294967295", "0xffffffff", "-1"], &["1", "18446744073709551615"]),
        ("Big", &["4294967296", "0x100000000"], &["0", "1"]),
        ("Bytes", &["de ad be ef", "DEADBEEF", "hex:de,ad,be,ef"], &["dead", "deadbeef0"]),
        ("List", &["one\ntwo", "one\ntwo\n", r"one\0two"], &["one", "onetwo"]),
        ("Path", &[r"%SystemRoot%\x"], &[r"C:\windows\x"]),
    ];
    for (name, equal, different) in cases {
        let value = find(&format!(r"HKLM\Software\Acme\{name}")).remove(0).value.unwrap();
        assert!(equal.iter().all(|it| value.equals(it)) && !different.iter().any(|it| value.equals(it)), "{name}");
        assert!(value.equals(&value.text()), "{name}");
    }
    assert_eq!(find(r"HKCU\Software\Zoë [日]\Größe")[0].value.as_ref().unwrap().text(), "😀\n\u{1}");
}

#[test]
fn what_wine_writes_is_counted_and_what_an_installer_writes_beside_it_is_listed() {
    let written = r#"
[Software\\Microsoft\\Windows NT\\CurrentVersion\\Fonts]
"Acme Sans (TrueType)"="acme.ttf"
"DejaVu Sans (TrueType)"="Z:\\usr\\share\\fonts\\DejaVuSans.ttf"

[Software\\Microsoft\\Windows\\CurrentVersion\\RunOnce]
"Acme"="C:\\finish.exe"

[Software\\Wow6432Node\\Microsoft\\Windows\\CurrentVersion\\RunServices]
"#;
    let before = snapshot(MACHINE, USER);
    let listed = |all| {
        let changes = snapshot(&format!("{MACHINE}{written}"), USER).changes(Some(&before), None, all);
        (changes.keys.into_iter().flat_map(|key| key.values).map(|it| it.name).collect::<Vec<_>>(), changes.routine)
    };
    assert_eq!(listed(false), (vec!["Acme Sans (TrueType)".to_owned(), "Acme".to_owned()], 2));
    assert_eq!((listed(true).0.len(), listed(true).1), (3, 0));
}

#[test]
fn a_change_to_what_wine_sets_once_is_listed() {
    let with = |folder: &str, locale: &str, decimal: &str| {
        snapshot(
            &format!("[Software\\\\Microsoft\\\\Windows\\\\CurrentVersion]\n\"ProgramFilesDir\"=\"{folder}\"\n"),
            &format!("[Control Panel\\\\International]\n\"Locale\"=\"{locale}\"\n\"sDecimal\"=\"{decimal}\"\n"),
        )
    };
    let names = |before: &Snapshot, now: Snapshot| -> Vec<String> {
        now.changes(Some(before), None, false).keys.into_iter().flat_map(|key| key.values).map(|it| it.name).collect()
    };
    let made = with("C:", "0409", ".");
    assert_eq!(names(&made, with("D:", "0409", ",")), ["sDecimal", "ProgramFilesDir"]);
    assert!(names(&made, with("C:", "0407", ",")).is_empty());
    assert!(names(&snapshot("", ""), made).is_empty());
}

#[test]
fn without_an_earlier_registry_the_keys_after_wines_setup_are_added() {
    let keys = [("Early", 1), (r"Wine\\LicenseInformation", 2), ("Late", 3)];
    let machine = keys.map(|(key, time)| format!("\n[Software\\\\{key}]\n#time={time}\n")).concat();
    let changes = snapshot(&machine, "").changes(None, None, false);
    assert_eq!((changes.keys[0].key.as_str(), changes.keys.len(), changes.routine), (r"HKLM\Software\Late", 1, 2));
}

#[test]
fn changes_name_keys_and_values_and_ignore_times() {
    let machine = MACHINE
        .replace("#time=1dd0", "#time=1dd1")
        .replace("dword:0000002a", "dword:0000002b\n\"New\"=\"\"")
        .replace(r"Old\\Inner", r"Old\\Other")
        .replace("\"Start\"=dword:00000002", "");
    let (before, now) = (snapshot(MACHINE, USER), snapshot(&machine, USER));
    let lines = |within: Option<&RegistryPath>| {
        let line = |key: KeyChange| {
            let values = key.values.iter().map(|it| format!(" {:?} {}={}", it.change, it.name, it.value));
            format!("{:?} {}:{}", key.change, key.key, values.collect::<String>())
        };
        now.changes(Some(&before), within, false).keys.into_iter().map(line).collect::<Vec<_>>()
    };
    let expected = [
        r"Changed HKLM\Software\Acme: Changed Count=43 Added New=",
        r"Removed HKLM\Software\Wow6432Node\Old\Inner: Removed Bits=32",
        r"Added HKLM\Software\Wow6432Node\Old\Other: Added Bits=32",
        r"Changed HKLM\System\CurrentControlSet\Services\Acme: Removed Start=2",
    ];
    assert_eq!(lines(None), expected);
    assert_eq!(lines(Some(&path(r"HKLM\Software\Old"))), expected[1..3]);
    assert_eq!(lines(Some(&path(r"HKLM\System\CurrentControlSet"))), expected[3..]);
    assert_eq!(lines(Some(&path(r"HKLM\Software\Acme\count"))), [r"Changed HKLM\Software\Acme: Changed Count=43"]);
    assert_eq!(lines(Some(&path(r"HKLM\System\CurrentControlSet\Services\Acme\Start"))), expected[3..]);
    for (written, is_unknown) in [(r"HKLM\Software\Acme\Dir", false), (r"HKLM\Software\Acme\Folder", true)] {
        let changes = now.changes(Some(&before), Some(&path(written)), false);
        assert_eq!((changes.keys.len(), changes.is_path_unknown), (0, is_unknown), "{written}");
    }
}
