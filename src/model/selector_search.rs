//! Finds the widgets that a selector names, or says why there is not exactly one.

use super::selector::Part;
use super::{Role, Selector, Widget, shortest_selectors};
use crate::base::error::{Error, Result};
use crate::base::source::likeness;
use std::collections::HashSet;
use std::fmt::Write;

/// How many widgets an error lists.
const LISTED: usize = 8;

/// A tree in the order of [`Widget::walk`], so that a subtree is a range.
pub(super) struct Outline<'a> {
    pub widgets: Vec<&'a Widget>,
    pub parents: Vec<Option<usize>>,
    /// For each widget, the first one past its subtree.
    pub ends: Vec<usize>,
}

impl<'a> Outline<'a> {
    pub fn new(root: &'a Widget) -> Self {
        let (mut widgets, mut parents) = (Vec::new(), Vec::new());
        let mut pending = vec![(root, None)];
        while let Some((widget, parent)) = pending.pop() {
            pending.extend(widget.children.iter().rev().map(|child| (child, Some(widgets.len()))));
            widgets.push(widget);
            parents.push(parent);
        }
        let mut ends: Vec<usize> = (1..=widgets.len()).collect();
        for (at, parent) in parents.iter().enumerate().rev() {
            if let Some(parent) = *parent {
                ends[parent] = ends[parent].max(ends[at]);
            }
        }
        Self { widgets, parents, ends }
    }

    fn outermost(&self, mut found: Vec<usize>) -> Vec<usize> {
        let mut covered = 0;
        found.retain(|&at| {
            let outside = at >= covered;
            covered = covered.max(self.ends[at]);
            outside
        });
        found
    }

    /// Of widgets that share a label, those that a person means by it: a control before a caption,
    /// a caption before a title, and a row before its own cell.
    pub fn meant(&self, mut found: Vec<usize>) -> Vec<usize> {
        let rank = |at: usize| match self.widgets[at].role {
            Role::Desktop | Role::App => 0,
            Role::Window => 1,
            Role::Menu | Role::MenuBar | Role::ToolBar | Role::ScrollPane | Role::Panel => 2,
            Role::Label | Role::Image => 3,
            _ => 4,
        };
        let best = found.iter().map(|&at| rank(at)).max();
        found.retain(|&at| Some(rank(at)) == best);
        self.outermost(found)
    }

    /// Those whose label is just that, or else those whose label only reads the same.
    fn labelled(&self, mut found: Vec<usize>, label: &str) -> Vec<usize> {
        let is_exact = |&at: &usize| self.widgets[at].label == label;
        match found.iter().any(is_exact) {
            true => found.retain(is_exact),
            false => found.retain(|&at| self.widgets[at].reads_as(label)),
        }
        found
    }

    /// What matches `parts`. With `last` false, more parts follow, so any match may be the scope.
    fn search(&self, parts: &[Part], last: bool) -> Vec<usize> {
        let mut found = Vec::new();
        for (position, part) in parts.iter().enumerate() {
            found = match position {
                0 => (0..self.widgets.len()).collect(),
                _ => self.outermost(found).iter().flat_map(|&at| at + 1..self.ends[at]).collect(),
            };
            found.retain(|&at| part.matches(self.widgets[at]));
            if let Some(label) = &part.label {
                found = self.labelled(found, label);
            }
            let is_whole = |&at: &usize| !self.widgets[at].quirks.is_part_of_phrase;
            if found.iter().any(is_whole) {
                found.retain(is_whole);
            }
            let picks = part.index.is_some() || (last && position + 1 == parts.len());
            if picks && part.kind.is_none() && part.label.is_some() {
                found = self.meant(found);
            }
            if let Some(index) = part.index {
                found = found.get(index - 1).copied().into_iter().collect();
            }
        }
        found
    }
}

impl Part {
    /// In all but its label.
    fn matches(&self, widget: &Widget) -> bool {
        self.name.as_ref().is_none_or(|name| *name == widget.name)
            && (self.kind.is_some() || !widget.role.is_drawn())
            && self.kind.as_ref().is_none_or(|it| it == widget.role.word() || *it == widget.class)
            && self.pattern.as_ref().is_none_or(|it| {
                !widget.is_stand_in()
                    && (it.matches(&widget.label) || it.matches(&widget.spoken_label()))
            })
    }

    fn likeness(&self, widget: &Widget) -> f64 {
        let words = match self.name.is_some() || self.label.is_some() {
            true => [widget.name.as_str(), &widget.label],
            false => [widget.role.word(), &widget.class],
        };
        words.map(|word| likeness(self.keyword(), word)).into_iter().fold(0.0, f64::max)
    }
}

impl Selector {
    /// Every match in `root` or below it, in tree order.
    pub fn find_all<'a>(&self, root: &'a Widget) -> Vec<&'a Widget> {
        let outline = Outline::new(root);
        outline.search(&self.parts, true).into_iter().map(|at| outline.widgets[at]).collect()
    }

    /// The only match. A failure lists the candidates or the nearest names, which takes longer
    /// than a search: poll with [`Self::find_all`].
    pub fn find<'a>(&self, root: &'a Widget) -> Result<&'a Widget> {
        let outline = Outline::new(root);
        let (mut message, listed) = match outline.search(&self.parts, true) {
            found if found.len() == 1 => return Ok(outline.widgets[found[0]]),
            found if found.is_empty() => self.explain_absence(&outline),
            found => (format!("{} widgets match `{self}`\nName one of:", found.len()), found),
        };
        let selectors = shortest_selectors(root);
        for &at in listed.iter().take(LISTED) {
            let (widget, selector) = &selectors[at];
            _ = write!(message, "\n  {selector}  ({}", widget.role);
            if !widget.label.is_empty() && selector.keyword() != widget.label {
                _ = write!(message, " {}", crate::model::quote(&widget.label));
            }
            _ = write!(message, ", {})", widget.rect);
        }
        if listed.len() > LISTED {
            _ = write!(message, "\n  and {} more", listed.len() - LISTED);
        }
        Err(Error::Failed(message))
    }

    fn explain_absence(&self, outline: &Outline) -> (String, Vec<usize>) {
        let failing = (1..self.parts.len())
            .find(|&length| outline.search(&self.parts[..length], false).is_empty())
            .unwrap_or(self.parts.len());
        let mut prefix = Self { parts: self.parts[..failing].to_vec() };
        let title = format!("no showing widget matches `{prefix}`");
        prefix.parts[failing - 1].index = None;
        let unnumbered = outline.search(&prefix.parts, true);
        if !unnumbered.is_empty() {
            return (format!("{title}\n`{prefix}` matches only:"), unnumbered);
        }
        let part = &prefix.parts[failing - 1];
        let mut near: Vec<_> =
            outline.widgets.iter().map(|widget| part.likeness(widget)).enumerate().collect();
        near.retain(|(_, score)| *score >= 0.4);
        near.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mut seen = HashSet::new();
        let words = |at: usize| (&outline.widgets[at].name, &outline.widgets[at].label);
        let near: Vec<_> =
            near.iter().map(|it| it.0).filter(|&at| seen.insert(words(at))).take(5).collect();
        match near.is_empty() {
            true => (format!("{title}\n`xqa tree` lists the widgets."), near),
            false => (format!("{title}\nThe nearest:"), near),
        }
    }
}
