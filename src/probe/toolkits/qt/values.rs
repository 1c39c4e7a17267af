//! Qt's strings, lists and variants. C++ returns each through memory, as Rust does a structure of
//! more than two words.
//!
//! Its `unsafe` relies on the layouts that inline code fixes for all of a major version. What Qt 5
//! leaves unwritten is `MaybeUninit`, and is not read.

use super::is_version_6;
use crate::sys::*;
use core::fmt::{self, Write};
use core::mem::MaybeUninit;
use core::sync::atomic::{AtomicI32, Ordering::SeqCst};

pub type Object = *mut c_void;

/// A string or a list. Qt 6 has a block, the first item and a length; Qt 5 has only the block, and
/// leaves the rest unwritten.
#[repr(C)]
struct Shared {
    block: usize,
    span: MaybeUninit<[usize; 2]>,
}

impl Default for Shared {
    fn default() -> Self {
        Self { block: 0, span: MaybeUninit::zeroed() }
    }
}

impl Shared {
    /// `in_block` finds the first item and the length in a block of Qt 5.
    unsafe fn items<T>(&self, in_block: impl FnOnce(usize) -> [usize; 2]) -> &[T] {
        let [first, length] = match self.block {
            _ if is_version_6() => self.span.assume_init(),
            0 => [0; 2],
            block => in_block(block),
        };
        if length == 0 { &[] } else { core::slice::from_raw_parts(first as *const T, length) }
    }
}

impl Drop for Shared {
    /// A block starts with its count of references: -1 if it is static, 0 if it is never shared.
    fn drop(&mut self) {
        unsafe extern "C" {
            fn free(block: usize);
        }
        // SAFETY: this value holds one reference to a block of `malloc`, or to none.
        unsafe {
            let count = (self.block as *const AtomicI32).as_ref();
            if count.is_some_and(|it| it.load(SeqCst) >= 0 && it.fetch_sub(1, SeqCst) <= 1) {
                free(self.block);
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

    pub unsafe fn starts_with(&self, start: &str) -> bool {
        self.units().iter().copied().take(start.len()).eq(start.bytes().map(u16::from))
    }

    pub unsafe fn has_mnemonic(&self) -> bool {
        self.units().windows(2).any(|pair| pair[0] == u16::from(b'&') && pair[1] != u16::from(b' '))
    }

    unsafe fn units(&self) -> &[u16] {
        // After the count come the length, the capacity, and the offset of the text.
        self.0.items(|block| {
            let first = block.wrapping_add_signed(*(block as *const isize).add(2));
            [first, *(block as *const c_int).add(1) as usize]
        })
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
        // After the count come the capacity, the range in use, and the items.
        self.0.items(|block| {
            let [start, end] = (*(block as *const [c_int; 2]).add(1)).map(|it| it as usize);
            [block + 16 + start * size_of::<Object>(), end - start]
        })
    }

    /// `QObject::children` is inline, so the place of its list is fixed: in the private data, after
    /// the table, the object and its parent.
    pub unsafe fn children_of<'a>(object: Object) -> &'a [Object] {
        let data = *object.cast::<*const usize>().add(1);
        (*data.add(3).cast::<Self>()).items()
    }
}

/// Only Qt looks inside, where Qt 5 writes half as much as Qt 6.
#[repr(C)]
pub struct QVariant(MaybeUninit<[usize; 4]>);

impl QVariant {
    pub unsafe fn number(&self) -> Option<f64> {
        Some(call!(_ZNK8QVariant8toDoubleEPb(self => *const Self, 0 => usize) -> f64))
    }

    /// Qt 6 turns an enumerator only into this.
    pub unsafe fn integer(&self) -> Option<c_int> {
        Some(call!(_ZNK8QVariant5toIntEPb(self => *const Self, 0 => usize) -> c_int))
    }

    pub unsafe fn is_string(&self) -> Option<bool> {
        let kind = call!(_ZNK8QVariant8typeNameEv(self => *const Self) -> *const c_char);
        Some(crate::toolkits::utf8(kind) == "QString")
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
