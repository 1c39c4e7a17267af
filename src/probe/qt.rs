//! Tells the name and class of the QObject behind an accessible object, which Qt before 6.5 does
//! not put on the bus. It relies on what Qt keeps binary compatible within a major version.

use crate::mailbox::{Answer, Question};
use crate::sys::*;
use core::fmt::Write;
use core::ptr::null_mut;
use core::sync::atomic::{AtomicI32, AtomicPtr, Ordering::Relaxed};

type Object = *mut c_void;

/// Qt 6's has three words and Qt 5's only the first, which leads to a count of references. Both
/// are returned through memory, as a structure of this size is.
#[repr(C)]
struct QString([*const c_void; 3]);

static LIBRARY: AtomicPtr<c_void> = AtomicPtr::new(null_mut());

pub unsafe fn is_loaded() -> bool {
    for file in [c"libQt5Gui.so.5", c"libQt6Gui.so.6"] {
        if LIBRARY.load(Relaxed).is_null() {
            LIBRARY.store(loaded_library(file), Relaxed);
        }
    }
    !LIBRARY.load(Relaxed).is_null()
}

/// Calls the virtual function at `index`, which takes nothing and returns a pointer.
unsafe fn call_virtual(object: Object, index: usize) -> Object {
    (*(*object.cast::<*const unsafe extern "C" fn(Object) -> Object>()).add(index))(object)
}

/// The question is the ids that end the objects' paths. Each gets two fields, which may be empty.
pub unsafe fn answer(mut question: Question, answer: &mut Answer) -> Option<()> {
    // After the two destructors of QAccessibleInterface comes `isValid`, and then `object`.
    const OBJECT: usize = 3;
    const META_OBJECT: usize = 0;
    let library = Some(LIBRARY.load(Relaxed)).filter(|it| !it.is_null())?;
    let interface_of =
        function!(library, _ZN11QAccessible19accessibleInterfaceEj(c_uint) -> Object)?;
    let name_of = function!(library, _ZNK7QObject10objectNameEv(Object) -> QString)?;
    let units_of = function!(library, _ZNK7QString5utf16Ev(*const QString) -> *const u16)?;
    let class_of = function!(library, _ZNK11QMetaObject9classNameEv(Object) -> *const c_char)?;
    while let Some(id) = question.number() {
        let interface = interface_of(id as c_uint);
        let object = if interface.is_null() { interface } else { call_virtual(interface, OBJECT) };
        if object.is_null() {
            answer.field("\0");
            continue;
        }
        let name = name_of(object);
        let units = units_of(&name);
        let units = (0..).map(|index| *units.add(index)).take_while(|&unit| unit != 0);
        char::decode_utf16(units).flatten().for_each(|letter| _ = answer.write_char(letter));
        answer.field("");
        // The object holds another reference, so this is never the last. Static text counts -1.
        if let Some(count) =
            name.0[0].cast::<AtomicI32>().as_ref().filter(|it| it.load(Relaxed) > 1)
        {
            count.fetch_sub(1, Relaxed);
        }
        answer.text_field(class_of(call_virtual(object, META_OBJECT)));
    }
    Some(())
}
