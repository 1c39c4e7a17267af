//! Strings and words as scripts spell them.

use std::fmt::Write;

/// `text` as a double-quoted string that a script reads back unchanged.
pub fn quote(text: &str) -> String {
    let mut quoted = String::from('"');
    for (at, character) in text.char_indices() {
        match character {
            '"' | '\\' => quoted.extend(['\\', character]),
            '$' if text[at..].starts_with("${") => quoted.push_str("\\$"),
            '\n' => quoted.push_str("\\n"),
            '\t' => quoted.push_str("\\t"),
            _ if character.is_control() => _ = write!(quoted, "{}", character.escape_unicode()),
            _ => quoted.push(character),
        }
    }
    quoted + "\""
}

/// `text` as one word of a command line, quoted only if it needs to be.
pub fn quote_word(text: &str) -> String {
    let plain = |c: char| c.is_alphanumeric() || "-_./:=+,@%*~".contains(c);
    if !text.is_empty() && text.chars().all(plain) { text.to_owned() } else { quote(text) }
}

/// Reads the escape that follows a backslash in a string: its character and its length. Any other
/// backslash stands for itself, so that a pattern such as `"\d+"` needs no doubling.
pub(crate) fn unescape(after_backslash: &str) -> (char, usize) {
    let unicode = || {
        let digits = after_backslash.strip_prefix("u{")?;
        let length = digits.bytes().take(7).position(|byte| byte == b'}')?;
        Some((char::from_u32(u32::from_str_radix(&digits[..length], 16).ok()?)?, length + 3))
    };
    match after_backslash.chars().next() {
        Some(character @ ('"' | '\\' | '$')) => (character, 1),
        Some('n') => ('\n', 1),
        Some('t') => ('\t', 1),
        _ => unicode().unwrap_or(('\\', 0)),
    }
}
