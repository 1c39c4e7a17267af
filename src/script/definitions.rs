//! `Define`: sequences whose lines are read anew at each `Call`.

use super::arguments::Arguments;
use crate::base::error::Result;
use crate::base::source::{Position, Source, suggestion};
use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

#[derive(Clone)]
pub(super) struct Definition {
    pub parameters: Vec<String>,
    pub source: Arc<Source>,
    pub lines: Vec<Range<usize>>,
    pub position: Position,
}

#[derive(Clone)]
struct Open {
    /// None in a branch that is not read.
    name: Option<String>,
    definition: Definition,
    depth: isize,
}

#[derive(Clone, Default)]
pub(super) struct Definitions {
    known: HashMap<String, Arc<Definition>>,
    open: Option<Open>,
}

/// 1 for a line that opens a block, and -1 for one that closes it.
pub fn nesting(line: &str) -> isize {
    match line.split_whitespace().next() {
        Some("Repeat" | "If" | "Define") => 1,
        Some("End") => -1,
        _ => 0,
    }
}

impl Definitions {
    pub fn begin(
        &mut self,
        args: &mut Arguments,
        source: &Arc<Source>,
        is_read: bool,
    ) -> Result<()> {
        let (name, position) = (args.name_of("a sequence")?, args.position());
        // Two included scripts may both include the one that has it.
        if let Some(first) = self.known.get(&name).filter(|it| is_read && it.position != position) {
            return Err(args.reject(format!("`{name}` is already defined, at {}", first.position)));
        }
        let mut parameters = Vec::new();
        while args.remaining() > 0 {
            let parameter = args.name_of("a parameter")?;
            if parameters.contains(&parameter) {
                return Err(args.reject("another parameter has this name"));
            }
            parameters.push(parameter);
        }
        let definition =
            Definition { parameters, source: source.clone(), lines: Vec::new(), position };
        self.open = Some(Open { name: is_read.then_some(name), definition, depth: 1 });
        Ok(())
    }

    /// Whether the line belongs to a `Define` that is open.
    pub fn absorb(&mut self, line: &str, span: Range<usize>) -> bool {
        let Some(open) = &mut self.open else { return false };
        open.depth += nesting(line);
        if open.depth > 0 {
            open.definition.lines.push(span);
        } else if let Some(Open { name: Some(name), definition, .. }) = self.open.take() {
            self.known.insert(name, definition.into());
        }
        true
    }

    pub fn finish(&self) -> Result<()> {
        let unclosed = |open: &Open| open.definition.position.error("this `Define` has no `End`");
        self.open.as_ref().map(unclosed).map_or(Ok(()), Err)
    }

    /// Reads the name after `Call`, and sees that its arguments are as many as they should be.
    pub fn called(&self, args: &mut Arguments) -> Result<Arc<Definition>> {
        let name = args.text("the name of a `Define`")?;
        let Some(definition) = self.known.get(&name) else {
            let hint = suggestion(&name, self.known.keys());
            return Err(args.reject(format!("no `Define {name}` comes before this line{hint}")));
        };
        let Definition { parameters, position, .. } = &**definition;
        if args.remaining() != parameters.len() {
            return Err(args.position().error(format!(
                "`{name}` takes {}, not {}\n{position}: {}",
                crate::base::text::plural(parameters.len(), "argument"),
                args.remaining(),
                position.text()
            )));
        }
        Ok(definition.clone())
    }
}
