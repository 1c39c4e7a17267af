//! `If`, `Else` and their `End`: lines that only some rows of a matrix read.

use super::Variables;
use super::arguments::Arguments;
use crate::base::error::Result;
use crate::base::source::{Position, suggestion};

enum Block {
    /// The reader's own; it is kept here only to tell whose `End` is whose.
    Repeat,
    If {
        taken: bool,
        has_else: bool,
        position: Position,
    },
}

#[derive(Default)]
pub(super) struct Branches {
    open: Vec<Block>,
    /// How many of the open branches are not taken.
    untaken: usize,
}

impl Branches {
    /// Whether the line is dealt with: it is part of an `If`, or lies in a branch not taken.
    pub fn absorb(
        &mut self,
        name: &str,
        args: &mut Arguments,
        variables: &Variables,
    ) -> Result<bool> {
        match (name, self.open.last_mut()) {
            ("If", _) => {
                let taken = condition(args, variables)?;
                self.untaken += usize::from(!taken);
                self.open.push(Block::If { taken, has_else: false, position: args.position() });
            }
            ("Else", Some(Block::If { taken, has_else: has_else @ false, .. })) => {
                self.untaken = if *taken { self.untaken + 1 } else { self.untaken - 1 };
                (*taken, *has_else) = (!*taken, true);
            }
            ("Else", _) => return Err(args.reject("this `Else` has no `If`")),
            ("End", Some(Block::If { taken, .. })) => {
                self.untaken -= usize::from(!*taken);
                self.open.pop();
            }
            _ => {
                match name {
                    "Repeat" => self.open.push(Block::Repeat),
                    "End" => _ = self.open.pop(),
                    _ => {}
                }
                return Ok(self.untaken > 0);
            }
        }
        args.finish().map(|()| true)
    }

    pub fn finish(&self) -> Result<()> {
        self.open.iter().try_for_each(|block| match block {
            Block::If { position, .. } => Err(position.error("this `If` has no `End`")),
            Block::Repeat => Ok(()),
        })
    }
}

/// `negative [NAME]`, `positive [NAME]`, `A = B` or `A != B`.
fn condition(args: &mut Arguments, variables: &Variables) -> Result<bool> {
    if args.remaining() == 3 {
        let left = args.text("a value")?;
        let equal = args.one_of(&[("=", true), ("!=", false)])?;
        return Ok((left == args.text("a value")?) == equal);
    }
    let wanted = args.one_of(&[("negative", true), ("positive", false)])?;
    if args.remaining() == 0 {
        return Ok(variables.negative.is_some() == wanted);
    }
    let name = args.text("a parameter")?;
    if !variables.row.is_empty() && !variables.row.contains_key(&name) {
        let hint = suggestion(&name, variables.row.keys());
        return Err(args.reject(format!("the model has no parameter `{name}`{hint}")));
    }
    Ok((variables.negative.as_ref() == Some(&name)) == wanted)
}
