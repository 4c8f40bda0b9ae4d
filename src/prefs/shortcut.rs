//! A key with its modifiers, written like `Ctrl+Shift+Z`.

use std::fmt;
use std::str::FromStr;

const KEY_NAMES: &str = "A B C D E F G H I J K L M N O P Q R S T U V W X Y Z 0 1 2 3 4 5 6 7 8 9 \
    Numpad0 Numpad1 Numpad2 Numpad3 Numpad4 Numpad5 Numpad6 Numpad7 Numpad8 Numpad9 \
    F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12 Up Down Left Right Home End PageUp PageDown \
    Space Enter Escape Backspace Insert Delete \
    Comma Period Minus Plus Equals Slash Backslash Semicolon Quote Backtick OpenBracket CloseBracket";

/// The default is no key at all. Ctrl stands for Command on macOS.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Shortcut {
    pub ctrl: bool,
    pub alt: bool,
    pub shift: bool,
    pub key: Option<&'static str>,
}

impl Shortcut {
    /// The proper spelling of a key that can be bound.
    pub fn key_named(name: &str) -> Option<&'static str> {
        KEY_NAMES.split(' ').find(|known| known.eq_ignore_ascii_case(name))
    }
}

impl FromStr for Shortcut {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let mut shortcut = Self::default();
        let text = text.replace(' ', "").to_ascii_lowercase();
        if text.is_empty() || text == "none" {
            return Ok(shortcut);
        }

        // The key comes last, after its modifiers.
        let mut parts = text.rsplit('+');
        shortcut.key = Some(parts.next().and_then(Self::key_named).ok_or("no key has that name")?);
        for modifier in parts {
            match modifier {
                "ctrl" | "control" | "cmd" => shortcut.ctrl = true,
                "alt" | "option" => shortcut.alt = true,
                "shift" => shortcut.shift = true,
                _ => return Err("the modifiers are Ctrl, Alt and Shift"),
            }
        }
        Ok(shortcut)
    }
}

impl fmt::Display for Shortcut {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (is_held, name) in [(self.ctrl, "Ctrl+"), (self.alt, "Alt+"), (self.shift, "Shift+")] {
            if is_held {
                out.write_str(name)?;
            }
        }
        out.write_str(self.key.unwrap_or("none"))
    }
}
