//! Calls into Java. A missing member, an exception and null all come back as none.
//!
//! Its `unsafe` relies on the places in JNI's tables of functions, which its specification fixes, on
//! each signature matching the arguments given, and on no object being used after its frame.

use crate::sys::{CStr, c_int, c_void, loaded_library};
use core::fmt::{self, Write};
use core::ptr::{NonNull, null_mut};

type Raw = *mut c_void;

/// The answering thread's `JNIEnv`.
static mut ENVIRONMENT: Raw = null_mut();

/// Calls the function at a place in the table of an interface, by default the environment's.
macro_rules! jni {
    ($place:literal $($rest:tt)*) => { jni!(in ENVIRONMENT, $place $($rest)*) };
    (in $interface:expr, $place:literal ($($argument:expr => $kind:ty),*) $(-> $result:ty)?) => {{
        let interface: Raw = $interface;
        let table = *interface.cast::<*const unsafe extern "C" fn(Raw $(, $kind)*) $(-> $result)?>();
        (*table.add($place))(interface $(, $argument)*)
    }};
}

pub unsafe fn enter() -> Option<()> {
    const VERSION_1_6: c_int = 0x1_0006;
    let (mut machine, mut count) = (null_mut(), 0);
    call_in!(loaded_library(c"libjvm.so"), JNI_GetCreatedJavaVMs(&mut machine => *mut Raw, 1 => c_int, &mut count => *mut c_int) -> c_int);
    (count > 0
        && jni!(in machine, 6(&raw mut ENVIRONMENT => *mut Raw, VERSION_1_6 => c_int) -> c_int)
            == 0)
        .then_some(())
}

/// Frees the references that `work` makes.
pub unsafe fn in_frame<T>(work: impl FnOnce() -> Option<T>) -> Option<T> {
    unless_thrown(jni!(19(256 => c_int) -> c_int))?;
    let result = work();
    jni!(20(null_mut() => Raw) -> Raw);
    result
}

unsafe fn unless_thrown<T>(result: T) -> Option<T> {
    if jni!(228() -> u8) == 0 {
        return Some(result);
    }
    jni!(17());
    None
}

unsafe fn object(raw: Raw) -> Option<Object> {
    NonNull::new(unless_thrown(raw)?).map(Object)
}

pub unsafe fn call_static(
    class: &CStr,
    name: &CStr,
    signature: &CStr,
    arguments: &[usize],
) -> Option<Object> {
    let class = object(jni!(6(class.as_ptr().cast() => *const u8) -> Raw))?;
    let method = object(
        jni!(113(class => Object, name.as_ptr().cast() => *const u8, signature.as_ptr().cast() => *const u8) -> Raw),
    )?;
    object(jni!(116(class => Object, method => Object, arguments.as_ptr() => *const usize) -> Raw))
}

pub unsafe fn static_field(class: &CStr, name: &CStr, signature: &CStr) -> Option<Object> {
    let class = object(jni!(6(class.as_ptr().cast() => *const u8) -> Raw))?;
    let field = object(
        jni!(144(class => Object, name.as_ptr().cast() => *const u8, signature.as_ptr().cast() => *const u8) -> Raw),
    )?;
    object(jni!(145(class => Object, field => Object) -> Raw))
}

/// A local reference. As an argument, a number or a flag is the low end of a word.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Object(NonNull<c_void>);

impl Object {
    pub fn raw(self) -> usize {
        self.0.as_ptr() as usize
    }

    pub unsafe fn is_same(self, other: Self) -> bool {
        jni!(24(self => Self, other => Self) -> u8) != 0
    }

    unsafe fn class(self) -> Self {
        jni!(31(self => Self) -> Self)
    }

    /// The names of its class and its superclasses.
    pub unsafe fn classes(self) -> impl Iterator<Item = Text> {
        let classes =
            core::iter::successors(Some(self.class()), |&it| object(jni!(10(it => Self) -> Raw)));
        classes.filter_map(|class| class.text(c"getName"))
    }

    pub unsafe fn is_a(self, class: &str) -> bool {
        self.classes().any(|name| name.is(class))
    }

    unsafe fn method(self, name: &CStr, signature: &CStr) -> Option<Self> {
        object(
            jni!(33(self.class() => Self, name.as_ptr().cast() => *const u8, signature.as_ptr().cast() => *const u8) -> Raw),
        )
    }

    pub unsafe fn call(self, name: &CStr, signature: &CStr, arguments: &[usize]) -> Option<Self> {
        object(
            jni!(36(self => Self, self.method(name, signature)? => Self, arguments.as_ptr() => *const usize) -> Raw),
        )
    }

    pub unsafe fn flag_with(
        self,
        name: &CStr,
        signature: &CStr,
        arguments: &[usize],
    ) -> Option<bool> {
        unless_thrown(
            jni!(39(self => Self, self.method(name, signature)? => Self, arguments.as_ptr() => *const usize) -> u8)
                != 0,
        )
    }

    pub unsafe fn number_with(
        self,
        name: &CStr,
        signature: &CStr,
        arguments: &[usize],
    ) -> Option<c_int> {
        unless_thrown(
            jni!(51(self => Self, self.method(name, signature)? => Self, arguments.as_ptr() => *const usize) -> c_int),
        )
    }

    pub unsafe fn long(self, name: &CStr) -> Option<i64> {
        unless_thrown(
            jni!(54(self => Self, self.method(name, c"()J")? => Self, null_mut() => Raw) -> i64),
        )
    }

    pub unsafe fn flag(self, name: &CStr) -> Option<bool> {
        self.flag_with(name, c"()Z", &[])
    }

    pub unsafe fn number(self, name: &CStr) -> Option<c_int> {
        self.number_with(name, c"()I", &[])
    }

    pub unsafe fn text(self, name: &CStr) -> Option<Text> {
        self.call(name, c"()Ljava/lang/String;", &[]).map(Text::of)
    }

    pub unsafe fn text_at(self, name: &CStr, index: c_int) -> Option<Text> {
        self.call(name, c"(I)Ljava/lang/String;", &[index as usize]).map(Text::of)
    }

    unsafe fn field_id(self, name: &CStr, signature: &CStr) -> Option<Self> {
        object(
            jni!(94(self.class() => Self, name.as_ptr().cast() => *const u8, signature.as_ptr().cast() => *const u8) -> Raw),
        )
    }

    pub unsafe fn field(self, name: &CStr, signature: &CStr) -> Option<Self> {
        object(jni!(95(self => Self, self.field_id(name, signature)? => Self) -> Raw))
    }

    pub unsafe fn flag_field(self, name: &CStr) -> Option<bool> {
        Some(jni!(96(self => Self, self.field_id(name, c"Z")? => Self) -> u8) != 0)
    }

    pub unsafe fn number_field(self, name: &CStr) -> Option<c_int> {
        Some(jni!(100(self => Self, self.field_id(name, c"I")? => Self) -> c_int))
    }

    /// Of a `Rectangle`.
    pub unsafe fn rect(self) -> Option<[c_int; 4]> {
        let [x, y, width, height] =
            [c"x", c"y", c"width", c"height"].map(|it| self.number_field(it));
        Some([x?, y?, width?, height?])
    }

    /// Of an array of objects.
    pub unsafe fn items(self) -> impl DoubleEndedIterator<Item = Self> {
        (0..jni!(171(self => Self) -> c_int))
            .filter_map(move |index| object(jni!(173(self => Self, index => c_int) -> Raw)))
    }

    /// A number for it that lasts, from 1. Its hash code would serve, but asking for that changes the
    /// order of the program's hash tables.
    pub unsafe fn handle(self) -> Option<usize> {
        /// Walks meet the objects in the same order, so a search starts at the last find.
        static mut LAST: usize = 0;
        let order = || (LAST..KNOWN_COUNT).chain(0..LAST);
        let holds =
            |index: usize, wanted: Raw| jni!(24(KNOWN[index] => Raw, wanted => Raw) -> u8) != 0;
        if let Some(index) = order().find(|&index| holds(index, self.0.as_ptr())) {
            LAST = index;
            return Some(index + 1);
        }
        if KNOWN_COUNT < MOST_KNOWN {
            LAST = KNOWN_COUNT;
            KNOWN_COUNT += 1;
        } else {
            LAST = order().find(|&index| holds(index, null_mut()))?;
            jni!(227(KNOWN[LAST] => Raw));
        }
        KNOWN[LAST] = jni!(226(self => Self) -> Raw);
        Some(LAST + 1)
    }
}

const MOST_KNOWN: usize = 1 << 15;
/// Weak references to the objects that have a handle.
static mut KNOWN: [Raw; MOST_KNOWN] = [null_mut(); MOST_KNOWN];
static mut KNOWN_COUNT: usize = 0;

pub unsafe fn with_handle(handle: usize) -> Option<Object> {
    let index = handle.checked_sub(1).filter(|&index| index < KNOWN_COUNT)?;
    object(jni!(25(KNOWN[index] => Raw) -> Raw))
}

/// A `String`, or no text.
#[derive(Clone, Copy, Default)]
pub struct Text(Option<Object>);

impl Text {
    pub fn of(string: Object) -> Self {
        Self(Some(string))
    }

    pub unsafe fn length(self) -> c_int {
        self.0.map_or(0, |string| jni!(164(string => Object) -> c_int))
    }

    pub unsafe fn unless_empty(self) -> Option<Self> {
        (self.length() > 0).then_some(self)
    }

    unsafe fn units(self) -> impl Iterator<Item = u16> {
        const PIECE: usize = 64;
        let length = self.length();
        (0..length).step_by(PIECE).flat_map(move |start| {
            let (mut piece, count) = ([0; PIECE], (length - start).min(PIECE as c_int));
            jni!(220(self.0 => Option<Object>, start => c_int, count => c_int, piece.as_mut_ptr() => *mut u16));
            piece.into_iter().take(count as usize)
        })
    }

    pub unsafe fn is(self, text: &str) -> bool {
        self.units().eq(text.encode_utf16())
    }
}

impl fmt::Display for Text {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        // SAFETY: a text is written within the frame in which it was fetched.
        let units = unsafe { self.units() }.filter(|&unit| unit != 0);
        char::decode_utf16(units).flatten().try_for_each(|letter| out.write_char(letter))
    }
}
