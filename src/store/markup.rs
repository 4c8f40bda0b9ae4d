//! Keeps users' text as text inside SVG, HTML and CSV.

/// Escapes for element content and quoted attributes, and drops what XML cannot hold.
pub(crate) fn escape_markup(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '&' => escaped.push_str("&amp;"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '"' => escaped.push_str("&quot;"),
            '\'' => escaped.push_str("&#39;"),
            '\n' | '\t' => escaped.push(c),
            '\0'..='\u{1f}' | '\u{fffe}' | '\u{ffff}' => escaped.push('\u{fffd}'),
            _ => escaped.push(c),
        }
    }
    escaped
}

/// A spreadsheet would run a cell that begins like a formula, so it gets a leading apostrophe.
pub(crate) fn csv_text(text: &str) -> String {
    let is_formula = text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']);
    format!("{}{text}", if is_formula { "'" } else { "" })
}

#[cfg(test)]
mod tests {
    #[test]
    fn tags_and_quotes_stay_text() {
        assert_eq!(super::escape_markup("<a b=\"R'\">&\0"), "&lt;a b=&quot;R&#39;&quot;&gt;&amp;\u{fffd}");
    }
}
