//! `If`, `Else` and their `End`. A row's values decide at once which lines are read. The screen and
//! the variables decide later which steps are played.

use super::arguments::Arguments;
use super::{Guard, Variables, grammar};
use crate::base::error::Result;
use crate::base::source::{Position, suggestion};

#[derive(Clone, Copy)]
pub(super) enum Branch {
    Read(bool),
    Played(Guard),
}

#[derive(Clone)]
enum Block {
    /// The reader's own; it is kept here only to tell whose `End` is whose.
    Repeat,
    If {
        branch: Branch,
        has_else: bool,
        position: Position,
    },
}

#[derive(Clone, Default)]
pub(super) struct Branches {
    open: Vec<Block>,
    /// How many of the open blocks belong to the lines that included or called these.
    outer: usize,
}

impl Branches {
    fn branches(&self) -> impl Iterator<Item = Branch> {
        self.open.iter().filter_map(|block| match block {
            Block::If { branch, .. } => Some(*branch),
            Block::Repeat => None,
        })
    }

    pub fn is_read(&self) -> bool {
        !self.branches().any(|branch| matches!(branch, Branch::Read(false)))
    }

    /// What must hold for a step here to be played, the outermost first.
    pub fn guards(&self) -> Vec<Guard> {
        let guard = |branch| if let Branch::Played(guard) = branch { Some(guard) } else { None };
        self.branches().filter_map(guard).collect()
    }

    pub fn begin(&mut self, branch: Branch, position: Position) -> Result<()> {
        const MOST: usize = 256;
        if self.open.len() >= MOST {
            return Err(position.error(format!("`If` is limited to {MOST} levels")));
        }
        self.open.push(Block::If { branch, has_else: false, position });
        Ok(())
    }

    /// Whether the line is dealt with: it goes on or ends an `If`, or lies in a branch not read.
    pub fn absorb(&mut self, name: &str, args: &mut Arguments) -> Result<bool> {
        match (name, self.open[self.outer..].last_mut()) {
            ("Else", Some(Block::If { branch, has_else: has_else @ false, .. })) => {
                let (Branch::Read(holds) | Branch::Played(Guard { holds, .. })) = branch;
                (*holds, *has_else) = (!*holds, true);
            }
            ("Else", _) => return Err(args.reject("this `Else` has no `If`")),
            ("End", Some(Block::If { .. })) => _ = self.open.pop(),
            (_, innermost) => {
                match (name, innermost) {
                    ("Repeat", _) => self.open.push(Block::Repeat),
                    ("End", Some(_)) => _ = self.open.pop(),
                    _ => {}
                }
                return Ok(!self.is_read());
            }
        }
        args.finish().map(|()| true)
    }

    /// Starts the lines of a file or a `Define`. The result is for [`Self::leave`].
    pub fn enter(&mut self) -> usize {
        std::mem::replace(&mut self.outer, self.open.len())
    }

    pub fn leave(&mut self, outer: usize) -> Result<()> {
        self.open[std::mem::replace(&mut self.outer, outer)..].iter().try_for_each(|block| {
            match block {
                Block::If { position, .. } => Err(position.error("this `If` has no `End`")),
                Block::Repeat => Ok(()),
            }
        })
    }
}

/// `negative [NAME]`, `positive [NAME]`, `A = B` or `A != B`. None for any other condition.
pub(super) fn of_row(args: &mut Arguments, variables: &Variables) -> Result<Option<bool>> {
    if grammar::is_comparison(args) {
        args.drop_last("optional");
        return grammar::comparison(args).map(Some);
    }
    let Some(wanted) = args.choice(&[("negative", true), ("positive", false)]) else {
        return Ok(None);
    };
    if args.remaining() == 0 {
        return Ok(Some(variables.negative.is_some() == wanted));
    }
    let name = args.text("a parameter")?;
    if !variables.row.is_empty() && !variables.row.contains_key(&name) {
        let hint = suggestion(&name, variables.row.keys());
        return Err(args.reject(format!("the model has no parameter `{name}`{hint}")));
    }
    Ok(Some((variables.negative.as_ref() == Some(&name)) == wanted))
}
