//! What `Expect` compares.

/// The value of a property.
#[derive(Debug, Clone, PartialEq)]
pub enum Value {
    Text(String),
    /// A number, a flag or one of a set, in each of its spellings; letter case does not count.
    Word(Vec<String>),
}

impl Value {
    pub fn flag(is_set: bool) -> Self {
        let words = if is_set { ["true", "yes", "on", "1"] } else { ["false", "no", "off", "0"] };
        Self::Word(words.map(String::from).into())
    }

    pub fn word(word: impl ToString) -> Self {
        Self::Word(vec![word.to_string()])
    }
}
