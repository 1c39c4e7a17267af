//! Collects what the test prints. One pipe serves as stdout and stderr, which keeps their order.

use crate::base::error::{Error, Result};
use std::io::{ErrorKind, PipeReader, PipeWriter, Read};

pub const MAX_OUTPUT_BYTES: usize = 64 << 20;

pub struct Output {
    reader: PipeReader,
    writer: PipeWriter,
    bytes: Vec<u8>,
}

impl Output {
    pub(super) fn new() -> Result<Self> {
        let (reader, writer) = std::io::pipe()?;
        rustix::io::ioctl_fionbio(&reader, true)?;
        Ok(Self { reader, writer, bytes: Vec::new() })
    }

    pub(super) fn inode(&self) -> Result<u64> {
        Ok(rustix::fs::fstat(&self.writer)?.st_ino)
    }

    pub(super) fn writer(&self) -> Result<PipeWriter> {
        Ok(self.writer.try_clone()?)
    }

    pub(super) fn reader(&self) -> &PipeReader {
        &self.reader
    }

    /// Takes some of what is in the pipe.
    pub(super) fn collect(&mut self) -> Result<()> {
        let outcome = (&self.reader).take(1 << 20).read_to_end(&mut self.bytes);
        match outcome {
            Err(error) if error.kind() != ErrorKind::WouldBlock => Err(error.into()),
            _ if self.bytes.len() > MAX_OUTPUT_BYTES => {
                self.bytes.truncate(1 << 20);
                Err(Error::Failed(format!(
                    "the test printed more than the limit of {} MiB",
                    MAX_OUTPUT_BYTES >> 20
                )))
            }
            _ => Ok(()),
        }
    }

    /// Adds xqa's own lines, on a line of their own: some of them are left out when comparing.
    pub fn print(&mut self, lines: impl AsRef<[u8]>) {
        let lines = lines.as_ref();
        if lines.is_empty() {
            return;
        }
        let line_start =
            self.bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
        let unfinished = self.bytes.split_off(line_start);
        self.bytes.extend_from_slice(lines);
        if !lines.ends_with(b"\n") {
            self.bytes.push(b'\n');
        }
        self.bytes.extend(unfinished);
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }
}
