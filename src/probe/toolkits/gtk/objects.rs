//! Types, properties and strings of GLib.
//!
//! Its `unsafe` relies on GObject's public layouts (`GTypeInstance`, `GParamSpec`, `GValue`,
//! `GList`), and on each `Object` being a living instance.

use crate::sys::*;
use core::ptr::null_mut;

pub type Object = *mut c_void;
pub type Type = usize;
pub type Record = crate::toolkits::record::Record<'static, Owned>;
pub type Value = crate::toolkits::record::Value<Owned>;

/// A string of GLib's allocator, or null.
#[derive(Default)]
pub struct Owned(pub *mut c_char);

impl Owned {
    pub unsafe fn copy(text: *const c_char) -> Option<Self> {
        Some(Self(call!(g_strdup(text => *const c_char) -> *mut c_char)))
    }

    pub unsafe fn bytes(&self) -> &[u8] {
        if self.0.is_null() { &[] } else { CStr::from_ptr(self.0).to_bytes() }
    }

    pub unsafe fn unless_empty(self) -> Option<Self> {
        (!self.bytes().is_empty()).then_some(self)
    }
}

impl core::fmt::Display for Owned {
    fn fmt(&self, out: &mut core::fmt::Formatter) -> core::fmt::Result {
        // SAFETY: the string is null or ends in a zero byte.
        out.write_str(unsafe { crate::toolkits::utf8(self.0) })
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        // SAFETY: the string is this value's own, and `g_free` takes null.
        unsafe { function!(super::library(), g_free(*mut c_char)).map(|free| free(self.0)) };
    }
}

pub fn present(object: Object) -> Option<Object> {
    (!object.is_null()).then_some(object)
}

/// An instance starts with its class, and a class with its type.
pub unsafe fn type_of(object: Object) -> Type {
    **object.cast::<*const Type>()
}

/// 0 while the program has made no use of the type.
pub unsafe fn type_named(name: &CStr) -> Option<Type> {
    Some(call!(g_type_from_name(name.as_ptr() => *const c_char) -> Type))
}

pub unsafe fn is_a(object: Object, wanted: Type) -> Option<bool> {
    Some(wanted != 0 && call!(g_type_is_a(type_of(object) => Type, wanted => Type) -> c_int) != 0)
}

/// As text; none if the object has no such property, or if that cannot be put into words.
pub unsafe fn property(object: Object, name: &CStr) -> Option<Owned> {
    #[repr(C)]
    struct Specification {
        class: Object,
        name: *const c_char,
        flags: c_uint,
        value_type: Type,
    }
    #[repr(C)]
    struct GValue(Type, [*mut c_char; 2]);
    const STRING: Type = 16 << 2;
    const READABLE: c_uint = 1;
    let (class, name) = (*object.cast::<Object>(), name.as_ptr());
    let found = call!(g_object_class_find_property(class => Object, name => *const c_char) -> *const Specification);
    let kind = found.as_ref().filter(|it| it.flags & READABLE != 0)?.value_type;
    (call!(g_value_type_transformable(kind => Type, STRING => Type) -> c_int) != 0).then_some(())?;
    let mut value = GValue(STRING, [null_mut(); 2]);
    call!(g_object_get_property(object => Object, name => *const c_char, &mut value => *mut GValue));
    let text = Owned::copy(value.1[0]);
    call!(g_value_unset(&mut value => *mut GValue));
    text
}

pub unsafe fn flag(object: Object, name: &CStr) -> Option<bool> {
    Some(property(object, name)?.bytes() == b"TRUE")
}

/// Visits each item of a `GList`, and frees the list.
pub unsafe fn consume_list(list: Object, mut visit: impl FnMut(Object)) -> Option<()> {
    let mut link = list;
    while let Some(&[item, next]) = link.cast::<[Object; 2]>().as_ref() {
        visit(item);
        link = next;
    }
    call!(g_list_free(list => Object));
    Some(())
}
