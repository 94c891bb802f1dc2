//! The text format of Wine's .reg files, which is not that of regedit's.

use std::iter::Peekable;
use std::str::Chars;

use super::value::{DWORD, Value};

const TEXT: u32 = 1;
const BINARY: u32 = 3;

/// The path in a line such as `[Software\\Acme] 1700000000`, without its first bracket.
pub(super) fn key_path(line: &str) -> Option<String> {
    let (path, _) = line.rsplit_once(']')?;
    // Nearly every path has no other escapes than those of its separators, and there are tens of thousands.
    let plain = path.replace(r"\\", "\n");
    if !plain.contains('\\') {
        return Some(plain.replace('\n', r"\"));
    }
    Some(String::from_utf16_lossy(&unescape(line, ']')?.0))
}

/// The names and values in the lines below a key. The default value's name is empty.
pub(super) fn values(lines: &str) -> Vec<(String, Value)> {
    lines.replace("\r\n", "\n").replace(",\\\n", ",").lines().filter_map(value).collect()
}

fn value(line: &str) -> Option<(String, Value)> {
    let (name, rest) = match line.strip_prefix('@') {
        Some(rest) => (Vec::new(), rest),
        None => unescape(line.strip_prefix('"')?, '"')?,
    };
    let data = rest.trim_start().strip_prefix('=')?.trim_start();
    let (tag, data) = if data.starts_with('"') { ("str", data) } else { data.split_once(':')? };
    let (form, kind) = match tag.split_once('(') {
        Some((form, kind)) => (form, Some(u32::from_str_radix(kind.strip_suffix(')')?, 16).ok()?)),
        None => (tag, None),
    };
    let value = match form {
        "str" => {
            let units = unescape(data.strip_prefix('"')?, '"')?.0.into_iter().chain([0]);
            Value::new(kind.unwrap_or(TEXT), units.flat_map(u16::to_le_bytes).collect())
        }
        "dword" => Value::new(DWORD, u32::from_str_radix(data.trim(), 16).ok()?.to_le_bytes().into()),
        "hex" => {
            let bytes = data.split(',').map(str::trim).filter(|byte| !byte.is_empty());
            Value::new(kind.unwrap_or(BINARY), bytes.map(|it| u8::from_str_radix(it, 16).ok()).collect::<Option<_>>()?)
        }
        _ => return None,
    };
    Some((String::from_utf16_lossy(&name), value))
}

/// The UTF-16 of the text up to `end`, and what follows that.
fn unescape(text: &str, end: char) -> Option<(Vec<u16>, &str)> {
    let (mut units, mut letters) = (Vec::new(), text.chars().peekable());
    loop {
        match letters.next()? {
            '\\' => units.push(escape(&mut letters)?),
            letter if letter == end => break,
            letter => units.extend_from_slice(letter.encode_utf16(&mut [0; 2])),
        }
    }
    let left: usize = letters.map(char::len_utf8).sum();
    Some((units, text.get(text.len() - left..)?))
}

fn escape(letters: &mut Peekable<Chars>) -> Option<u16> {
    let number = |letters: &mut Peekable<Chars>, radix: u32, digits: usize| {
        let digits = (0..digits).map_while(|_| letters.next_if(|letter| letter.is_digit(radix))?.to_digit(radix));
        digits.fold(0, |number, digit| number * radix + digit)
    };
    let unit = if letters.peek()?.is_digit(8) {
        number(letters, 8, 3)
    } else {
        match letters.next()? {
            'x' => number(letters, 16, 4),
            'a' => 7,
            'b' => 8,
            't' => 9,
            'n' => 10,
            'v' => 11,
            'f' => 12,
            'r' => 13,
            'e' => 27,
            other => other.into(),
        }
    };
    unit.try_into().ok()
}
