//! Describes the components of Swing and AWT through JNI, which needs no jar and no flag. The thread
//! that reads the X connection answers, and only while the event dispatch thread waits for an event.
//!
//! Its `unsafe` relies on that thread being attached to the virtual machine and in native code. The
//! machine handles faults of its own, so these answers are not guarded; JNI's errors are exceptions.

mod awt;
mod jni;
mod kinds;
mod rows;
mod tree;

use crate::mailbox::{Answer, Question};
use crate::sys::*;
use jni::{Object, Text};

type Record<'a> = super::record::Record<'a, Text>;

pub unsafe fn is_loaded() -> bool {
    !loaded_library(c"libawt_xawt.so").is_null()
}

/// Whether this is the thread that reads the X connection, which is not the one that opened it.
pub unsafe fn is_own_thread() -> bool {
    const GET_NAME: c_int = 16;
    unsafe extern "C" {
        fn prctl(option: c_int, ...) -> c_int;
    }
    let mut name = [0u8; 16];
    prctl(GET_NAME, name.as_mut_ptr());
    name.starts_with(b"AWT-XAWT\0")
}

/// The question is `rows` with an extent for the tree, or `property HANDLE NAME`.
pub unsafe fn answer(mut question: Question, answer: &mut Answer) -> Option<()> {
    jni::enter()?;
    jni::in_frame(|| {
        is_at_events()?.then_some(())?;
        if question.word()? == c"rows" {
            return tree::describe_all(question.extent()?, answer);
        }
        describe_property(jni::with_handle(question.number()? as usize)?, question.word()?, answer)
    })
}

/// Otherwise a listener is in the middle of its work, and may hold the lock of the component tree.
unsafe fn is_at_events() -> Option<bool> {
    let toolkit =
        jni::call_static(c"java/awt/Toolkit", c"getDefaultToolkit", c"()Ljava/awt/Toolkit;", &[])?;
    let queue = toolkit.call(c"getSystemEventQueue", c"()Ljava/awt/EventQueue;", &[])?;
    let Some(thread) = queue.field(c"dispatchThread", c"Ljava/awt/EventDispatchThread;") else {
        return Some(true);
    };
    let signature = c"(Ljava/lang/Thread;)Ljava/lang/Object;";
    let blocker = jni::call_static(
        c"java/util/concurrent/locks/LockSupport",
        c"getBlocker",
        signature,
        &[thread.raw()],
    )?;
    Some(blocker.is_same(queue.field(c"pushPopCond", c"Ljava/util/concurrent/locks/Condition;")?))
}

/// A bean's property that is a text, a whole number or a flag. A password field tells no text.
unsafe fn describe_property(bean: Object, name: &CStr, answer: &mut Answer) -> Option<()> {
    let (first, rest) = name.to_bytes().split_first()?;
    let getter =
        |verb: &[u8]| crate::sys::Text::<128>::of(&[verb, &[first.to_ascii_uppercase()], rest]);
    let (get, is) = (getter(b"get"), getter(b"is"));
    let [get, is] = [&get, &is].map(|it| CStr::from_ptr(it.as_ptr()));
    if let Some(flag) = bean.flag(is).or_else(|| bean.flag(get)) {
        answer.field(flag);
    } else if let Some(number) = bean.number(get) {
        answer.field(number);
    } else if !kinds::hides_text(bean) {
        answer.field(bean.text(get)?);
    }
    Some(())
}
