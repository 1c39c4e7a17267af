//! Reads the supervisor's question and writes the answer, field by field.
//!
//! Safety: text from a toolkit is null or a C string. The mailbox itself is all atomics.

use crate::shared::{MAILBOX_BYTES, Mailbox, Page};
use crate::sys::*;
use core::fmt::{Display, Write};
use core::sync::atomic::Ordering::{Relaxed, SeqCst};

const QUESTION_BYTES: usize = 8192;

pub struct Question<'a>(&'a [u8]);

impl<'a> Question<'a> {
    pub fn word(&mut self) -> Option<&'a CStr> {
        let word = CStr::from_bytes_until_nul(self.0).ok()?;
        self.0 = &self.0[word.count_bytes() + 1..];
        Some(word)
    }

    pub fn number(&mut self) -> Option<isize> {
        self.word()?.to_str().ok()?.parse().ok()
    }

    pub fn rest(&self) -> Self {
        Self(self.0)
    }
}

pub struct Answer<'a> {
    mailbox: &'a Mailbox,
    length: usize,
}

impl Answer<'_> {
    pub fn clear(&mut self) {
        self.length = 0;
    }

    pub fn field(&mut self, value: impl Display) {
        _ = write!(self, "{value}\0");
    }

    pub unsafe fn text_field(&mut self, text: *const c_char) {
        self.append_text(text);
        self.field("");
    }

    pub unsafe fn append_text(&mut self, text: *const c_char) {
        if !text.is_null() {
            self.append_bytes(CStr::from_ptr(text).to_bytes());
        }
    }

    /// Writes text of the program's locale as UTF-8. Core fonts draw a byte that the locale lacks
    /// as Latin-1.
    pub unsafe fn append_bytes(&mut self, text: &[u8]) {
        unsafe extern "C" {
            fn mbrtowc(out: *mut u32, text: *const u8, length: usize, state: *mut u64) -> isize;
        }
        let mut rest = text.split(|&byte| byte == 0).next().unwrap_or_default();
        while let Some(&first) = rest.first() {
            let (mut code, mut used) = (0, 0);
            if !first.is_ascii() {
                used = mbrtowc(&mut code, rest.as_ptr(), rest.len(), &mut 0);
            }
            let (letter, used) = match char::from_u32(code) {
                Some(letter) if used > 0 => (letter, used as usize),
                _ => (char::from(first), 1),
            };
            _ = self.write_char(letter);
            rest = &rest[used..];
        }
    }
}

impl Write for Answer<'_> {
    fn write_str(&mut self, text: &str) -> core::fmt::Result {
        let room = self.mailbox.bytes.iter().skip(self.length);
        room.zip(text.bytes()).for_each(|(cell, byte)| cell.store(byte, Relaxed));
        self.length += text.len();
        Ok(())
    }
}

#[inline(never)]
pub unsafe fn answer(page: &Page, reply: unsafe fn(Question, &mut Answer)) {
    let mailbox = &page.mailbox;
    let mut copy = [0; QUESTION_BYTES];
    let question = &mut copy[..QUESTION_BYTES.min(mailbox.length.load(SeqCst) as usize)];
    question.iter_mut().zip(&mailbox.bytes).for_each(|(byte, cell)| *byte = cell.load(Relaxed));
    let mut answer = Answer { mailbox, length: 0 };
    reply(Question(question), &mut answer);
    mailbox.length.store(answer.length.min(MAILBOX_BYTES + 1) as u32, SeqCst);
    mailbox.answered.store(1, SeqCst);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_question_is_read_word_by_word() {
        let mut question = Question(b"rows\0-12\0x\0cut");
        assert_eq!((question.word(), question.number()), (Some(c"rows"), Some(-12)));
        assert_eq!((question.number(), question.word()), (None, None));
    }

    #[test]
    fn a_byte_that_the_locale_lacks_is_latin_1_and_a_zero_ends_the_text() {
        // SAFETY: zeros are a mailbox's starting state.
        let mailbox = unsafe { &*map_private(size_of::<Mailbox>()).unwrap().cast::<Mailbox>() };
        let mut answer = Answer { mailbox, length: 0 };
        // SAFETY: `mbrtowc` reads only the slice.
        unsafe { answer.append_bytes(b"w\xf6rd\0more") };
        answer.field(7);
        let written =
            Vec::from_iter(mailbox.bytes[..answer.length].iter().map(|it| it.load(Relaxed)));
        assert_eq!(written, "wörd7\0".as_bytes());
    }
}
