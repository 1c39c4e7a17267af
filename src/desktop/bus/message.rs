//! The little of D-Bus's wire format that AT-SPI needs. Both ends are on one machine, so numbers
//! are in its byte order.

pub const CALL: u8 = 1;
pub const RETURN: u8 = 2;
pub const ERROR: u8 = 3;
pub const SIGNAL: u8 = 4;

pub mod field {
    pub const PATH: u8 = 1;
    pub const INTERFACE: u8 = 2;
    pub const MEMBER: u8 = 3;
    pub const ERROR_NAME: u8 = 4;
    pub const REPLY_SERIAL: u8 = 5;
    pub const DESTINATION: u8 = 6;
    pub const SENDER: u8 = 7;
    pub const SIGNATURE: u8 = 8;
}

/// Values to send. The caller gives their signature, and aligns structures.
#[derive(Default, Clone)]
pub struct Body {
    signature: &'static str,
    bytes: Vec<u8>,
}

impl Body {
    pub fn of(signature: &'static str) -> Self {
        Self { signature, bytes: Vec::new() }
    }

    pub fn align(mut self, to: usize) -> Self {
        self.bytes.resize(self.bytes.len().next_multiple_of(to), 0);
        self
    }

    fn raw(mut self, bytes: &[u8]) -> Self {
        self.bytes.extend(bytes);
        self
    }

    pub fn number(self, number: i32) -> Self {
        self.align(4).raw(&number.to_ne_bytes())
    }

    pub fn text(self, text: &str) -> Self {
        self.number(text.len() as i32).raw(text.as_bytes()).raw(&[0])
    }

    /// Also the start of a variant.
    pub fn signature(self, signature: &str) -> Self {
        self.raw(&[signature.len() as u8]).raw(signature.as_bytes()).raw(&[0])
    }

    /// An array of structures, whose values `fill` adds.
    pub fn structures(self, fill: impl FnOnce(Self) -> Self) -> Self {
        let empty = self.number(0);
        let (length_at, empty) = (empty.bytes.len() - 4, empty.align(8));
        let (start, mut full) = (empty.bytes.len(), fill(empty));
        let length = (full.bytes.len() - start) as u32;
        full.bytes[length_at..][..4].copy_from_slice(&length.to_ne_bytes());
        full
    }

    /// The whole message. `reply_to` is 0 for a call or a signal.
    pub fn encode(&self, kind: u8, serial: u32, reply_to: u32, fields: &[(u8, &str)]) -> Vec<u8> {
        let order = if cfg!(target_endian = "little") { b'l' } else { b'B' };
        let start = |all: Self, code, kind| all.align(8).raw(&[code]).signature(kind);
        let header = Self { signature: "", bytes: Vec::with_capacity(256) }
            .raw(&[order, kind, 0, 1])
            .number(self.bytes.len() as i32)
            .number(serial as i32)
            .structures(|mut all| {
                for &(code, text) in fields {
                    all = start(all, code, if code == field::PATH { "o" } else { "s" }).text(text);
                }
                if reply_to != 0 {
                    all = start(all, field::REPLY_SERIAL, "u").number(reply_to as i32);
                }
                start(all, field::SIGNATURE, "g").signature(self.signature)
            });
        header.align(8).raw(&self.bytes).bytes
    }
}

/// Reads values in turn. One that is missing is none.
#[derive(Clone, Copy)]
pub struct Values<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl<'a> Values<'a> {
    fn take(&mut self, alignment: usize, length: usize) -> Option<&'a [u8]> {
        let start = self.at.next_multiple_of(alignment);
        self.at = start + length;
        self.bytes.get(start..self.at)
    }

    pub fn number(&mut self) -> Option<i32> {
        Some(i32::from_ne_bytes(self.take(4, 4)?.try_into().ok()?))
    }

    pub fn real(&mut self) -> Option<f64> {
        Some(f64::from_ne_bytes(self.take(8, 8)?.try_into().ok()?))
    }

    fn counted(&mut self, length: usize) -> Option<&'a str> {
        str::from_utf8(&self.take(1, length + 1)?[..length]).ok()
    }

    pub fn text(&mut self) -> Option<&'a str> {
        let length = self.number()?.try_into().ok()?;
        self.counted(length)
    }

    /// Also the start of a variant.
    pub fn signature(&mut self) -> Option<&'a str> {
        let length = self.take(1, 1)?[0];
        self.counted(length.into())
    }

    /// Moves to the start of a structure, if there is one.
    pub fn structure(&mut self) -> Option<&mut Self> {
        self.take(8, 0)?;
        (self.at < self.bytes.len()).then_some(self)
    }
}

#[derive(Default)]
pub struct Message {
    pub kind: u8,
    pub serial: u32,
    pub reply_to: u32,
    pub path: String,
    pub member: String,
    pub sender: String,
    is_variant: bool,
    body: Vec<u8>,
}

impl Message {
    /// The first message of `bytes` and its length, once it is all there.
    pub fn decode(bytes: &[u8]) -> Option<(Self, usize)> {
        let mut fixed = Values { bytes, at: 4 };
        let [body, serial, fields] = [fixed.number()?, fixed.number()?, fixed.number()?];
        let fields_end = fixed.at + fields as u32 as usize;
        let start = fields_end.next_multiple_of(8);
        let end = start + body as u32 as usize;
        let body = bytes.get(start..end)?.into();
        let mut message = Self { kind: bytes[1], serial: serial as u32, body, ..Self::default() };
        let mut fields = Values { bytes: &bytes[..fields_end], at: fixed.at };
        while message.read_field(&mut fields).is_some() {}
        Some((message, end))
    }

    fn read_field(&mut self, fields: &mut Values) -> Option<()> {
        match (fields.take(8, 1)?[0], fields.signature()?) {
            (field::PATH, _) => self.path = fields.text()?.into(),
            (field::MEMBER, _) => self.member = fields.text()?.into(),
            (field::SENDER, _) => self.sender = fields.text()?.into(),
            (field::REPLY_SERIAL, _) => self.reply_to = fields.number()? as u32,
            (field::SIGNATURE, _) => self.is_variant = fields.signature()? == "v",
            (_, "u") => _ = fields.number()?,
            _ => _ = fields.text()?,
        }
        Some(())
    }

    /// Those inside the variant, if that is all there is.
    pub fn values(&self) -> Values<'_> {
        let mut values = Values { bytes: &self.body, at: 0 };
        if self.is_variant {
            values.signature();
        }
        values
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_message_is_read_only_when_whole(member: String, text: String, number: i32, reply: u32) {
            let body = Body::of("si").text(&text).number(number);
            let bytes = body.encode(RETURN, 7, reply, &[(field::PATH, "/a"), (field::MEMBER, &member)]);
            prop_assert!((0..bytes.len()).all(|cut| Message::decode(&bytes[..cut]).is_none()));
            let (message, length) = Message::decode(&bytes.repeat(2)).unwrap();
            let mut values = message.values();
            prop_assert_eq!((values.text(), values.number()), (Some(&*text), Some(number)));
            prop_assert_eq!((length, message.reply_to, &message.member), (bytes.len(), reply, &member));
        }
    }
}
