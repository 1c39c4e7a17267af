//! The ignore list: what the ripper leaves alone.

use crate::base::error::{Blame, Error, Result};
use globset::{GlobBuilder, GlobMatcher};

#[derive(Default)]
pub struct Ignore {
    /// Each with whether it has matched.
    patterns: Vec<(String, GlobMatcher, bool)>,
}

/// `Print` is meant to match `Print...` too.
fn plain(text: &str) -> &str {
    text.trim().trim_end_matches(['.', '…', ' '])
}

impl Ignore {
    pub fn add(&mut self, pattern: &str) -> Result<()> {
        let glob = GlobBuilder::new(&plain(pattern).to_lowercase()).build();
        let matcher = glob.blame(Error::Input, "the ignore list")?.compile_matcher();
        self.patterns.push((pattern.into(), matcher, false));
        Ok(())
    }

    pub(super) fn holds(&mut self, words: &[&str]) -> bool {
        let mut is_held = false;
        for word in words.iter().filter(|word| !word.is_empty()) {
            for (_, matcher, has_matched) in &mut self.patterns {
                if matcher.is_match(plain(word).to_lowercase()) {
                    (is_held, *has_matched) = (true, true);
                }
            }
        }
        is_held
    }

    pub fn unused(&self) -> impl Iterator<Item = &str> {
        self.patterns.iter().filter(|it| !it.2).map(|it| it.0.as_str())
    }
}
