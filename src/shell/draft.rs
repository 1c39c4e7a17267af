//! The script that is being written: what has been played, and what is still to come.

use crate::script::nesting;
use std::collections::VecDeque;

/// A line or a whole block, with the comments above it.
#[derive(Clone)]
pub struct Piece {
    pub text: String,
    pub is_typed: bool,
}

impl Piece {
    pub fn is_comment(&self) -> bool {
        self.text.lines().all(is_comment)
    }
}

fn is_comment(line: &str) -> bool {
    line.trim_start().chars().next().is_none_or(|first| first == '#')
}

#[derive(Clone, Default)]
pub struct Draft {
    pub played: Vec<Piece>,
    pub coming: VecDeque<Piece>,
}

impl Draft {
    pub fn of(text: &str) -> Self {
        let (mut draft, mut piece, mut depth) = (Self::default(), String::new(), 0);
        let mut add = |text| draft.coming.push_back(Piece { text, is_typed: false });
        for line in text.lines() {
            piece.extend([line, "\n"]);
            depth += nesting(line);
            if depth <= 0 && !is_comment(line) {
                add(std::mem::take(&mut piece));
            }
        }
        if !piece.is_empty() {
            add(piece);
        }
        draft
    }

    pub fn text(&self) -> String {
        self.played.iter().chain(&self.coming).map(|piece| &*piece.text).collect()
    }

    /// The number of the first line that has not been played.
    pub fn line(&self) -> usize {
        1 + self.played.iter().map(|piece| piece.text.lines().count()).sum::<usize>()
    }

    /// The next command, after the number of its line.
    pub fn next(&self) -> Option<(usize, &str)> {
        (self.line()..).zip(self.coming.front()?.text.lines()).find(|(_, line)| !is_comment(line))
    }

    /// Drops the next command, and keeps the comments above it.
    pub fn skip(&mut self) {
        let Some(piece) = self.coming.pop_front() else { return };
        let comments = piece.text.split_inclusive('\n').take_while(|line| is_comment(line));
        self.played.push(Piece { text: comments.collect(), ..piece });
    }

    /// Takes the last command back. One of the script is then the next again.
    pub fn undo(&mut self) -> bool {
        let Some(last) = self.played.iter().rposition(|piece| !piece.is_comment()) else {
            return false;
        };
        for piece in self.played.drain(last..).rev().filter(|piece| !piece.is_typed) {
            self.coming.push_front(piece);
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::Draft;

    #[test]
    fn a_block_is_one_step_and_no_comment_is_lost() {
        let text = "# a\nRepeat 2\nIf w\nEnd\nEnd\n\n# b\nKey a\n# c\n";
        let mut draft = Draft::of(text);
        assert_eq!((&*draft.text(), draft.next()), (text, Some((2, "Repeat 2"))));
        draft.skip();
        assert_eq!(
            (&*draft.text(), draft.next()),
            ("# a\n\n# b\nKey a\n# c\n", Some((4, "Key a")))
        );
        assert!(!draft.undo());
    }
}
