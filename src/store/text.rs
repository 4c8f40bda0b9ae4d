//! Reads files within a size limit, and text in the encodings that people save.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::InputError;

pub(crate) const MEGABYTE: u64 = 1_000_000;

/// The whole file, or standard input for `-`. A larger one is refused without being read whole.
pub(crate) fn read_bytes(path: &Path, max_bytes: u64) -> Result<Vec<u8>, InputError> {
    let unreadable = |cause: std::io::Error| InputError::io("read", path, &cause);
    let too_large = || InputError::new(format!("larger than the limit of {}", size(max_bytes))).in_file(path);
    let source: Box<dyn Read> = if path == Path::new("-") {
        Box::new(std::io::stdin())
    } else {
        let file = File::open(path).map_err(unreadable)?;
        if file.metadata().map_err(unreadable)?.len() > max_bytes {
            return Err(too_large());
        }
        Box::new(file)
    };
    let mut bytes = Vec::new();
    source.take(max_bytes + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() as u64 > max_bytes { Err(too_large()) } else { Ok(bytes) }
}

pub(crate) fn read_text(path: &Path, max_bytes: u64) -> Result<String, InputError> {
    decode(&read_bytes(path, max_bytes)?).map_err(|error| error.in_file(path))
}

/// Decodes UTF-8, UTF-16 or Windows-1252, drops a byte-order mark and ends every line with `\n`.
pub(crate) fn decode(bytes: &[u8]) -> Result<String, InputError> {
    let text = match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes)?,
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes)?,
        [1..=0x7f, 0, 1..=0x7f, 0, ..] => utf16(bytes, u16::from_le_bytes)?,
        [0, 1..=0x7f, 0, 1..=0x7f, ..] => utf16(bytes, u16::from_be_bytes)?,
        _ => {
            let bytes = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes);
            match str::from_utf8(bytes) {
                Ok(text) => text.to_owned(),
                Err(_) => bytes.iter().copied().map(windows_1252).collect(),
            }
        }
    };
    if let Some(offset) = text.find('\0') {
        let line = text[..offset].matches('\n').count() + 1;
        return Err(InputError::new("this is not a text file (it holds a zero byte)").at_line(line));
    }
    Ok(if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text })
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, InputError> {
    let (pairs, rest) = bytes.as_chunks::<2>();
    let text: Result<String, _> = char::decode_utf16(pairs.iter().copied().map(unit)).collect();
    text.ok()
        .filter(|_| rest.is_empty())
        .ok_or_else(|| InputError::new("the UTF-16 text is damaged or cut off"))
}

fn windows_1252(byte: u8) -> char {
    const FROM_0X80: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";
    let special = byte.checked_sub(0x80).filter(|offset| *offset < 0x20);
    special.and_then(|offset| FROM_0X80.chars().nth(offset.into())).unwrap_or(byte.into())
}

/// A byte count for people, in decimal units.
pub(crate) fn size(bytes: u64) -> String {
    let (unit, scale) = match bytes {
        0..1_000 => return format!("{bytes} B"),
        1_000..1_000_000 => ("kB", 1e3),
        1_000_000..1_000_000_000 => ("MB", 1e6),
        _ => ("GB", 1e9),
    };
    let amount = format!("{:.1}", bytes as f64 / scale);
    format!("{} {unit}", amount.trim_end_matches(".0"))
}

/// A number with its unit, given as a regular plural: `1 turn`, `1,200 turns`.
pub(crate) fn counted(number: impl Into<u64>, plural: &str) -> String {
    match number.into() {
        1 => format!("1 {}", plural.strip_suffix('s').unwrap_or(plural)),
        number => format!("{} {plural}", grouped(number)),
    }
}

/// Digits in groups of three: `1,234,567`.
pub(crate) fn grouped(number: impl ToString) -> String {
    let digits = number.to_string();
    let mut text = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// A time for people, to about three figures.
pub(crate) fn duration(seconds: f64) -> String {
    match seconds {
        ..0.000_999_5 => format!("{:.0} µs", seconds * 1e6),
        ..0.099_95 => format!("{:.1} ms", seconds * 1e3),
        ..0.999_5 => format!("{:.0} ms", seconds * 1e3),
        ..100.0 => format!("{seconds:.2} s"),
        ..6_000.0 => format!("{:.1} min", seconds / 60.0),
        ..172_800.0 => format!("{:.1} h", seconds / 3_600.0),
        ..1e8 => format!("{:.1} days", seconds / 86_400.0),
        _ => format!("{:.1e} years", seconds / 31_557_600.0),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let units = || "R U’\r\nF".encode_utf16();
        let little: Vec<u8> = units().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = units().flat_map(u16::to_be_bytes).collect();
        let forms = [
            [b"\xff\xfe", &little[..]].concat(),
            [b"\xfe\xff", &big[..]].concat(),
            little,
            big,
            "\u{feff}R U’\rF".into(),
            b"R U\x92\nF".into(),
        ];
        for bytes in forms {
            assert_eq!(decode(&bytes).unwrap(), "R U’\nF");
        }
    }

    #[test]
    fn binary_data_and_oversized_files_are_refused() {
        assert_eq!(decode(b"ab\n\0\x01").unwrap_err().line, Some(2));
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, [b'R'; 2_001]).unwrap();
        assert!(read_text(file.path(), 2_000).unwrap_err().message.contains("limit of 2 kB"));
    }

    #[test]
    fn quantities_read_naturally() {
        assert_eq!(
            [0_u32, 1, 1200].map(|count| counted(count, "turns")),
            ["0 turns", "1 turn", "1,200 turns"]
        );
        assert_eq!(grouped(88_179_840), "88,179,840");
        assert_eq!(size(325_000_000), "325 MB");
        assert_eq!(duration(0.0123), "12.3 ms");
    }
}
