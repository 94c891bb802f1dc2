//! A registry value of any type, as text and compared with what a person writes.

pub(super) const DWORD: u32 = 4;
const BIG_ENDIAN: u32 = 5;
const QWORD: u32 = 11;
/// By their numbers.
const TYPE_NAMES: [&str; 12] = [
    "REG_NONE",
    "REG_SZ",
    "REG_EXPAND_SZ",
    "REG_BINARY",
    "REG_DWORD",
    "REG_DWORD_BIG_ENDIAN",
    "REG_LINK",
    "REG_MULTI_SZ",
    "REG_RESOURCE_LIST",
    "REG_FULL_RESOURCE_DESCRIPTOR",
    "REG_RESOURCE_REQUIREMENTS_LIST",
    "REG_QWORD",
];

#[derive(Clone, Debug, Eq, PartialEq)]
pub struct Value {
    kind: u32,
    bytes: Vec<u8>,
}

enum Meaning {
    Text(String),
    List(Vec<String>),
    Number { number: u64, bits: u32 },
    Bytes,
}

impl Value {
    pub(super) fn new(kind: u32, bytes: Vec<u8>) -> Self {
        Self { kind, bytes }
    }

    pub fn type_name(&self) -> String {
        TYPE_NAMES.get(self.kind as usize).map_or_else(|| format!("type {:#x}", self.kind), |name| (*name).to_owned())
    }

    /// A number is in decimal, a list has a line for each item, and bytes are in hex with spaces between.
    pub fn text(&self) -> String {
        match self.meaning() {
            Meaning::Text(text) => text,
            Meaning::List(items) => items.join("\n"),
            Meaning::Number { number, .. } => number.to_string(),
            Meaning::Bytes => self.bytes.iter().map(|byte| format!("{byte:02x}")).collect::<Vec<_>>().join(" "),
        }
    }

    pub fn equals(&self, written: &str) -> bool {
        match self.meaning() {
            Meaning::Text(text) => text == written,
            // A YAML block ends with a newline, and `reg query` prints \0 between the items.
            Meaning::List(items) => {
                items.join("\n") == written.strip_suffix('\n').unwrap_or(written) || items.join(r"\0") == written
            }
            Meaning::Number { number, bits } => parse_number(written, bits) == Some(number),
            Meaning::Bytes => parse_bytes(written).is_some_and(|bytes| bytes == self.bytes),
        }
    }

    pub fn contains(&self, written: &str) -> bool {
        match (self.meaning(), parse_bytes(written)) {
            (Meaning::Bytes, Some(part)) => part.is_empty() || self.bytes.windows(part.len()).any(|it| it == part),
            _ => self.text().contains(written),
        }
    }

    fn meaning(&self) -> Meaning {
        let strings = || {
            let units: Vec<_> = self.bytes.as_chunks().0.iter().map(|pair| u16::from_le_bytes(*pair)).collect();
            String::from_utf16_lossy(&units).trim_end_matches('\0').split('\0').map(str::to_owned).collect::<Vec<_>>()
        };
        match (self.kind, self.bytes.as_slice().try_into(), self.bytes.as_slice().try_into()) {
            // Programs that read a string stop at its first NUL.
            (1 | 2 | 6, ..) => Meaning::Text(strings().into_iter().next().unwrap_or_default()),
            (7, ..) => Meaning::List(strings()),
            (DWORD, Ok(four), _) => Meaning::Number { number: u32::from_le_bytes(four).into(), bits: 32 },
            (BIG_ENDIAN, Ok(four), _) => Meaning::Number { number: u32::from_be_bytes(four).into(), bits: 32 },
            (QWORD, _, Ok(eight)) => Meaning::Number { number: u64::from_le_bytes(eight), bits: 64 },
            _ => Meaning::Bytes,
        }
    }
}

/// Takes `42`, `0x2a`, a .reg file's `dword:0000002a`, and `-1` for a number with all bits set.
fn parse_number(written: &str, bits: u32) -> Option<u64> {
    let written = written.trim().to_ascii_lowercase();
    if let Some(digits) = ["0x", "dword:", "qword:"].iter().find_map(|start| written.strip_prefix(start)) {
        return u64::from_str_radix(digits, 16).ok();
    }
    let number: i128 = written.parse().ok()?;
    let is_signed = (-(1 << (bits - 1))..0).contains(&number);
    (if is_signed { number + (1 << bits) } else { number }).try_into().ok()
}

/// Takes `de ad`, `DEAD`, `de-ad`, `0xdead` and a .reg file's `hex:de,ad`.
fn parse_bytes(written: &str) -> Option<Vec<u8>> {
    let written = written.trim().trim_start_matches("hex:").trim_start_matches("0x");
    let digits = written.chars().filter(|letter| !" ,-:".contains(*letter));
    let digits: Vec<u8> = digits.map(|digit| digit.to_digit(16)?.try_into().ok()).collect::<Option<_>>()?;
    let (pairs, odd) = digits.as_chunks();
    odd.is_empty().then(|| pairs.iter().map(|[high, low]| high * 16 + low).collect())
}
