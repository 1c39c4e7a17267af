//! The `/pattern/` of a selector.

use regex::Regex;

/// A regular expression for a whole label.
#[derive(Debug, Clone)]
pub struct Pattern {
    /// As it stands between the slashes.
    source: String,
    whole: Regex,
}

impl Pattern {
    /// What stands between the slashes at the start of `text`, if the part of a selector ends there.
    pub fn source_in(text: &str) -> Option<&str> {
        let inside = text.strip_prefix('/')?;
        let mut is_escaped = false;
        let end = inside.find(|character| {
            let was_escaped = is_escaped;
            is_escaped = character == '\\' && !was_escaped;
            character == '/' && !was_escaped
        })?;
        let ends_part = |next: char| matches!(next, '.' | '[') || next.is_whitespace();
        (end > 0 && inside[end + 1..].chars().next().is_none_or(ends_part)).then(|| &inside[..end])
    }

    pub fn new(source: &str) -> Result<Self, String> {
        // Alone first, so that a stray bracket cannot pair with those put around it.
        let whole = Regex::new(source).and_then(|_| Regex::new(&format!("^(?s:{source})$")));
        let whole = whole.map_err(|why| format!("/{source}/ is no pattern: {why}"))?;
        Ok(Self { source: source.into(), whole })
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    pub fn matches(&self, label: &str) -> bool {
        self.whole.is_match(label)
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.source == other.source
    }
}

impl Eq for Pattern {}

impl std::hash::Hash for Pattern {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.source.hash(state);
    }
}
