//! A net made of text alone.

use glam::Vec2;

use super::{Net, NetLabel};

const LINE_CHARS: usize = 48;
const MAX_LINES: usize = 24;
const LINE_SPACING: f32 = 1.4;
const CAPTION_HEIGHT: f32 = 0.7;

impl Net {
    /// `text` in centred lines, above a smaller caption. A text too long to be read is cut off.
    pub fn of_text(text: &str, caption: &str) -> Self {
        let lines = wrapped(text);
        let mut labels = Vec::new();
        for (row, line) in lines.iter().enumerate() {
            labels.push(label(line, row, 1.0));
        }
        labels.push(label(caption, lines.len(), CAPTION_HEIGHT));

        // A net is drawn as large as fits. A blank line of full width keeps the letters at one size.
        labels.push(label(&" ".repeat(LINE_CHARS), 0, 1.0));
        Self { labels, ..Self::default() }
    }
}

fn label(text: &str, row: usize, height: f32) -> NetLabel {
    NetLabel {
        text: text.to_owned(),
        centre: Vec2::new(0.0, row as f32 * LINE_SPACING),
        height,
        always: true,
    }
}

/// Breaks lines at blanks, and inside any word that is longer than a line.
fn wrapped(text: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        let letters: Vec<char> = word.chars().collect();
        for part in letters.chunks(LINE_CHARS) {
            match lines.last_mut() {
                Some(line) if line.chars().count() + part.len() < LINE_CHARS => {
                    line.push(' ');
                    line.extend(part);
                }
                _ => lines.push(part.iter().collect()),
            }
        }
    }

    if lines.len() > MAX_LINES {
        lines.truncate(MAX_LINES);
        lines.push("…".to_owned());
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_break_at_blanks_or_inside_long_words_and_are_limited() {
        let long = "x".repeat(LINE_CHARS);
        assert_eq!(wrapped(&format!("a  b {long}yz c")), ["a b", &long, "yz c"]);
        assert_eq!(wrapped(&long.repeat(100)).last().unwrap(), "…");
        assert!(wrapped("").is_empty());
    }
}
