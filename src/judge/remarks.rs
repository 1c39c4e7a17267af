//! xqa's own lines in a test's output. They are kept apart from it, each with its place.

use super::Judge;

pub struct Remark {
    /// How many bytes of the output come before it.
    after: usize,
    text: String,
    is_trace: bool,
}

impl Judge {
    /// Adds lines that are shown with the output, but neither stored nor compared. `printed` is
    /// the output so far.
    pub fn remark(&mut self, printed: &[u8], text: &str) {
        self.add_remark(printed, text, false);
    }

    /// Adds a line of `-T`, which a recording keeps but no play compares.
    pub fn trace(&mut self, printed: &[u8], text: &str) {
        self.add_remark(printed, text, true);
    }

    fn add_remark(&mut self, printed: &[u8], text: &str, is_trace: bool) {
        if !text.is_empty() {
            let after = memchr::memrchr(b'\n', printed).map_or(0, |end| end + 1);
            let text = self.setup.secrets.conceal_parts(text.strip_suffix('\n').unwrap_or(text));
            self.remarks.push(Remark { after, text: text + "\n", is_trace });
        }
    }

    /// Puts the remarks, or only the trace, among lines that each have their offset in the output.
    pub(super) fn with_remarks(
        &self,
        lines: impl Iterator<Item = (usize, impl AsRef<[u8]>)>,
        only_trace: bool,
    ) -> Vec<u8> {
        let mut remarks = self.remarks.iter().filter(|it| it.is_trace || !only_trace).peekable();
        let mut text = Vec::new();
        for (start, line) in lines {
            let is_last = !line.as_ref().ends_with(b"\n");
            while let Some(remark) = remarks.next_if(|it| it.after <= start || is_last) {
                text.extend(remark.text.as_bytes());
            }
            text.extend(line.as_ref());
        }
        text.extend(remarks.flat_map(|remark| remark.text.bytes()));
        text
    }
}
