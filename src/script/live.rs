//! Reads a script that arrives piece by piece, while it is played.

use super::pictures::Numbering;
use super::reader::Reader;
use super::{Script, Step, Variables};
use crate::base::error::Result;
use crate::base::source::Source;
use std::sync::Arc;

#[derive(Clone)]
pub struct LiveReader {
    reader: Reader,
    numbering: Numbering,
}

impl LiveReader {
    /// `whole` is what the desktop was started with. No header line can be added to it.
    pub fn new(whole: &Script, variables: &Variables) -> Self {
        let mut reader = Reader::new(variables, false);
        reader.fixed_header = Some(whole.header_lines.clone().into());
        Self { reader, numbering: Numbering::default() }
    }

    /// Has `play` go through the steps of some whole lines. If those cannot be read or played,
    /// their names stay free.
    pub fn feed(
        &mut self,
        piece: &Arc<Source>,
        play: impl FnMut(Step) -> Result<()>,
    ) -> Result<()> {
        let mut next = self.clone();
        let script = next.reader.read(piece)?;
        script.unrolled().map(|step| next.numbering.applied(step)).try_for_each(play)?;
        *self = next;
        Ok(())
    }
}
