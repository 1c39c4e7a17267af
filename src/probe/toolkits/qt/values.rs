//! Qt's strings, lists and variants. C++ returns each through memory, as Rust does a structure of
//! more than two words.

use super::is_version_6;
use crate::sys::*;
use core::fmt::{self, Write};
use core::sync::atomic::{AtomicI32, Ordering::SeqCst};

pub type Object = *mut c_void;

/// A string or a list. Qt 6 has a block, the first item and a length; Qt 5 has only the block.
#[repr(C)]
#[derive(Default)]
struct Shared([usize; 3]);

impl Drop for Shared {
    /// A block starts with its count of references: -1 if it is static, 0 if it is never shared.
    fn drop(&mut self) {
        unsafe extern "C" {
            fn free(block: usize);
        }
        // SAFETY: this value holds one reference to a block of `malloc`, or to none.
        unsafe {
            let count = (self.0[0] as *const AtomicI32).as_ref();
            if count.is_some_and(|it| it.load(SeqCst) >= 0 && it.fetch_sub(1, SeqCst) <= 1) {
                free(self.0[0]);
            }
        }
    }
}

#[repr(transparent)]
#[derive(Default)]
pub struct QString(Shared);

impl QString {
    pub unsafe fn is_empty(&self) -> bool {
        self.units().is_empty()
    }

    pub unsafe fn has_mnemonic(&self) -> bool {
        self.units().windows(2).any(|pair| pair[0] == u16::from(b'&') && pair[1] != u16::from(b' '))
    }

    unsafe fn units(&self) -> &[u16] {
        let [block, mut first, mut length] = self.0.0;
        if block != 0 && !is_version_6() {
            // After the count come the length, the capacity, and the offset of the text.
            length = *(block as *const c_int).add(1) as usize;
            first = block.wrapping_add_signed(*(block as *const isize).add(2));
        }
        if length == 0 { &[] } else { core::slice::from_raw_parts(first as *const u16, length) }
    }
}

impl fmt::Display for QString {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        // SAFETY: a string is empty or comes from Qt.
        let units = unsafe { self.units() }.iter().copied().take_while(|&unit| unit != 0);
        char::decode_utf16(units).flatten().try_for_each(|letter| out.write_char(letter))
    }
}

/// A `QList` of pointers.
#[repr(transparent)]
pub struct QList(Shared);

impl QList {
    pub unsafe fn items(&self) -> &[Object] {
        let [block, mut first, mut length] = self.0.0;
        if !is_version_6() {
            // After the count come the capacity, the range in use, and the items.
            let [_, _, start, end] = (*(block as *const [c_int; 4])).map(|it| it as usize);
            (first, length) = (block + 16 + start * size_of::<Object>(), end - start);
        }
        if length == 0 { &[] } else { core::slice::from_raw_parts(first as *const Object, length) }
    }
}

#[repr(C)]
pub struct QVariant([usize; 4]);

impl QVariant {
    pub unsafe fn number(&self) -> Option<f64> {
        Some(call!(_ZNK8QVariant8toDoubleEPb(self => *const Self, 0 => usize) -> f64))
    }

    pub unsafe fn is_string(&self) -> Option<bool> {
        let kind = call!(_ZNK8QVariant8typeNameEv(self => *const Self) -> *const c_char);
        Some(crate::toolkits::record::utf8(kind) == "QString")
    }

    /// Empty for what Qt cannot put into words.
    pub unsafe fn text(&self) -> Option<QString> {
        Some(call!(_ZNK8QVariant8toStringEv(self => *const Self) -> QString))
    }
}

impl Drop for QVariant {
    fn drop(&mut self) {
        // SAFETY: the variant comes from Qt, which lets one be moved in memory.
        unsafe { function!(super::library(), _ZN8QVariantD1Ev(*mut Self)).map(|end| end(self)) };
    }
}
