//! Reads a `RUN.custom`: the part of csh that such files use. It runs nothing.

use super::csh::{self, Quote, Statement, Word};
use crate::base::error::Result;
use crate::base::source::{MAX_BYTES, Position, Source, suggestion};
use std::collections::HashMap;
use std::sync::Arc;

const KEYWORDS: [&str; 6] = ["set", "setenv", "if", "else", "endif", "foreach"];

#[derive(Debug, Default)]
pub(super) struct RunCustom {
    pub env: Vec<(String, String)>,
    /// Each test's command line, and the item of the loop that gave it.
    pub entries: Vec<(String, Position)>,
}

#[derive(Clone, Default)]
struct Value {
    text: String,
    /// It stood in backquotes, so it can be an entry and nothing else.
    is_command: bool,
}

struct Branch {
    active: bool,
    /// Whether no later branch of this `if` may run.
    decided: bool,
    position: Position,
}

#[derive(Default)]
struct Shell {
    dpi: u16,
    variables: HashMap<String, Value>,
    branches: Vec<Branch>,
    expanded_bytes: u64,
    looped: bool,
    result: RunCustom,
}

impl RunCustom {
    /// `dpi` answers the one question that these files ask of the display.
    pub fn parse(source: &Arc<Source>, dpi: u16) -> Result<Self> {
        let mut shell = Shell { dpi, ..Shell::default() };
        csh::statements(source)?.iter().try_for_each(|statement| shell.run(statement))?;
        match shell.branches.pop() {
            Some(open) => Err(open.position.error("this `if` has no `endif`")),
            None if !shell.looped => Err(source
                .at(0..0)
                .error("this file has no `foreach test ( … )` to name its tests")),
            None => Ok(shell.result),
        }
    }
}

impl Shell {
    fn run(&mut self, statement: &Statement) -> Result<()> {
        let (words, position) = (&statement.words, &statement.position);
        let texts: Vec<&str> = words.iter().map(Word::text).collect();
        let active = self.branches.iter().all(|branch| branch.active);
        let unopened = || position.error("no `if` is open here");
        match texts[..] {
            ["if", "(", .., ")", "then"] if self.branches.len() < 64 => {
                let holds = active && self.holds(&words[2..words.len() - 2], position)?;
                let position = position.clone();
                self.branches.push(Branch { active: holds, decided: holds || !active, position });
            }
            ["else"] | ["else", "if", "(", .., ")", "then"] => {
                let branch = self.branches.pop().ok_or_else(unopened)?;
                let active = !branch.decided
                    && (words.len() == 1 || self.holds(&words[3..words.len() - 2], position)?);
                self.branches.push(Branch { active, decided: branch.decided || active, ..branch });
            }
            ["endif"] => _ = self.branches.pop().ok_or_else(unopened)?,
            _ if !active => {}
            ["end"] if self.looped => {}
            _ if self.looped => {
                return Err(position.error("nothing may follow the list: xqa is the loop's body"));
            }
            ["set", name] | ["set", name, "="] | ["set", name, "=", _] => {
                let value = words.get(3).map(|word| self.expand(word)).transpose()?;
                self.variables.insert(name.into(), value.unwrap_or_default());
            }
            ["setenv", name] | ["setenv", name, _] => {
                let value = words.get(2).map(|word| self.plain(word)).transpose()?;
                self.result.env.push((name.into(), value.unwrap_or_default()));
            }
            ["foreach", _, "(", .., ")"] => {
                self.looped = true;
                words[3..words.len() - 1].iter().try_for_each(|item| self.add(item))?;
            }
            _ => return Err(words[0].position.error(misuse(texts[0]))),
        }
        Ok(())
    }

    fn add(&mut self, item: &Word) -> Result<()> {
        let value = self.expand(item)?;
        let splits = !value.is_command && item.pieces.iter().all(|piece| piece.0 == Quote::None);
        let lines =
            if splits { value.text.split_whitespace().collect() } else { vec![&*value.text] };
        if splits && value.text.contains(['*', '?', '[', '{']) {
            return Err(item.position.error("xqa expands no file patterns; name each test"));
        }
        if splits && lines.iter().any(|line| line.starts_with('-')) {
            return Err(item.position.error("put an entry that has flags in double quotes"));
        }
        self.result.entries.extend(lines.into_iter().map(|it| (it.into(), item.position.clone())));
        Ok(())
    }

    fn holds(&mut self, words: &[Word], position: &Position) -> Result<bool> {
        match words {
            [left, test, right] if ["==", "!="].contains(&test.text()) => {
                Ok((self.plain(left)? == self.plain(right)?) == (test.text() == "=="))
            }
            [not, rest] if not.text() == "!" => {
                Ok(!self.holds(std::slice::from_ref(rest), position)?)
            }
            [only] => Ok(!["", "0"].contains(&self.plain(only)?.as_str())),
            _ => Err(position.error("xqa knows the conditions `a == b`, `a != b` and `$?NAME`")),
        }
    }

    /// A word's value, where a command line would be of no use.
    fn plain(&mut self, word: &Word) -> Result<String> {
        match self.expand(word)? {
            Value { is_command: false, text } => Ok(text),
            Value { text, .. } => Err(word.position.error(format!(
                "xqa does not run `{text}`; a value in backquotes can only be an entry of the loop"
            ))),
        }
    }

    fn expand(&mut self, word: &Word) -> Result<Value> {
        if word.pieces.is_empty() {
            return Err(word.position.error(format!("xqa cannot read `{}` here", word.text())));
        }
        let mut value = Value::default();
        for (quote, text) in &word.pieces {
            let start = value.text.len();
            match quote {
                Quote::Single => value.text += text,
                _ => self.substitute(text, &mut value).map_err(|why| word.position.error(why))?,
            }
            if *quote == Quote::Back {
                match self.known_output(&value.text[start..]) {
                    Some(output) => value.text.replace_range(start.., &output),
                    None => value.is_command = true,
                }
            }
        }
        Ok(value)
    }

    /// What the two commands that QATS's own files run would print on a test's desktop.
    fn known_output(&self, command: &str) -> Option<String> {
        let program = command.split_whitespace().next()?;
        let asks_resolution = program.ends_with("xdpyinfo") && command.contains("resolution");
        match command.trim() {
            "uname" | "uname -s" => Some("Linux".into()),
            _ => asks_resolution.then(|| format!("{0}x{0}", self.dpi)),
        }
    }

    fn lookup(&self, name: &str) -> Option<Value> {
        let own = self.result.env.iter().rev().find(|pair| pair.0 == name).map(|it| it.1.clone());
        let exported = || own.or_else(|| std::env::var(name).ok());
        (self.variables.get(name).cloned())
            .or_else(|| exported().map(|text| Value { text, is_command: false }))
    }

    fn substitute(&mut self, mut text: &str, value: &mut Value) -> Result<(), String> {
        while let Some((before, after)) = text.split_once('$') {
            value.text += before;
            let braced = after.strip_prefix('{').and_then(|inside| inside.split_once('}'));
            let (name, rest) = braced.unwrap_or_else(|| {
                let tail = after.strip_prefix('?').unwrap_or(after);
                let rest = tail.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
                after.split_at(after.len() - rest.len())
            });
            text = rest;
            let found = match name.strip_prefix('?') {
                Some(name) => u8::from(self.lookup(name).is_some()).to_string(),
                None => match self.lookup(name) {
                    Some(found) => (value.is_command |= found.is_command, found.text).1,
                    None if name == "MOTIF_HOME" => String::new(),
                    // A lone `$`, or a field of an awk program.
                    None if name.bytes().all(|byte| byte.is_ascii_digit()) => format!("${name}"),
                    None => {
                        let mut known: Vec<_> = self.variables.keys().collect();
                        known.sort();
                        return Err(format!("`{name}` is not set{}", suggestion(name, known)));
                    }
                },
            };
            self.expanded_bytes += found.len() as u64;
            if self.expanded_bytes > MAX_BYTES {
                return Err(format!("variables may expand to {} MiB in all", MAX_BYTES >> 20));
            }
            value.text += &found;
        }
        value.text += text;
        Ok(())
    }
}

fn misuse(keyword: &str) -> String {
    match keyword {
        "set" => "write `set NAME = 'value'`".into(),
        "setenv" => "write `setenv NAME value`".into(),
        "foreach" => "write `foreach test ( entries )`, with its variable and parentheses".into(),
        "if" | "else" | "endif" => {
            "write `if ( a == b ) then`, `else` and `endif` a line each".into()
        }
        _ => format!(
            "`{keyword}` is outside the part of csh that xqa reads{}\nThat part is: {}.",
            suggestion(keyword, KEYWORDS),
            KEYWORDS.join(", ")
        ),
    }
}

/// The same file with its loop spelled out, a line for each entry. What sets the environment stays
/// as written, so that it is still decided when the tests run.
pub(super) fn expanded(source: &Arc<Source>, dpi: u16) -> Result<String> {
    let entries = RunCustom::parse(source, dpi)?.entries;
    let mut statements = csh::statements(source)?;
    statements.retain(|it| !["foreach", "end"].contains(&it.words[0].text()));
    let uses = statements.iter().map(|it| it.position.text()).filter(|text| text.contains('$'));
    let uses: String = uses.collect();
    let mut text = String::new();
    for statement in &statements {
        if statement.words[0].text() != "set"
            || statement.words.get(1).is_some_and(|it| uses.contains(it.text()))
        {
            text += &format!("{}\n", statement.position.text());
        }
    }
    let spell = |(line, _): (String, _)| csh::split_entry(&line).map_or(line, |it| join_entry(&it));
    Ok(text + &entry_list(entries.into_iter().map(spell)))
}

/// The loop over these command lines.
pub(super) fn entry_list(lines: impl IntoIterator<Item = String>) -> String {
    let item = |line: String| format!("  '{}' \\\n", line.replace('\'', "'\\''"));
    format!("foreach test ( \\\n{})\n", String::from_iter(lines.into_iter().map(item)))
}

pub(super) fn join_entry(words: &[String]) -> String {
    let spell =
        |word: &String| match word.contains(|c: char| c.is_whitespace() || "'\"".contains(c)) {
            false if !word.is_empty() => word.clone(),
            _ => format!("\"{}\"", word.replace('"', "\"'\"'\"")),
        };
    words.iter().map(spell).collect::<Vec<_>>().join(" ")
}
