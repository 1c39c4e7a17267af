//! What takes the input that is meant for a widget.
//!
//! Safety: a `QObject` has its private data after its table, and that has its parent as its third word.

use super::accessible::{Accessible, QRect, method};
use super::values::{Object, QVariant};
use crate::mailbox::{Answer, Question};
use crate::sys::*;

/// Answers with 0, as Qt has no grabs of its own, and then with the widget at a point of a window and
/// each around it.
pub unsafe fn describe(mut question: Question, answer: &mut Answer) -> Option<()> {
    let [_, top, x, y, pixels] = [(); 5].map(|()| question.number());
    let top = Accessible::with_id(top? as c_uint).filter(|top| top.inherits(c"QWidget"))?;
    let QRect([left, upper, right, _]) = top.rect();
    let (units, pixels) = ((right - left + 1) as isize, pixels?.max(1));
    let hit = top
        .widget_at([left + (x? * units / pixels) as c_int, upper + (y? * units / pixels) as c_int]);
    answer.field(0);
    let parent = |it: &Accessible| Accessible::valid(method!(it.raw(), 8() -> Object));
    core::iter::successors(hit, parent)
        .take(100)
        .filter_map(|it| it.id())
        .for_each(|id| answer.field(id));
    Some(())
}

/// Answers only if the item of a Qt Quick pop-up belongs to a modal one.
pub unsafe fn describe_modal(mut question: Question, answer: &mut Answer) -> Option<()> {
    let item = method!(Accessible::with_id(question.number()? as c_uint)?.raw(), 3() -> Object);
    let pop_up = (*item.cast::<[*const [Object; 3]; 2]>().as_ref()?[1])[2];
    pop_up.as_ref()?;
    let name = c"modal".as_ptr();
    let modal =
        call!(_ZNK7QObject8propertyEPKc(pop_up => Object, name => *const c_char) -> QVariant);
    (modal.number()? != 0.0).then(|| answer.field(1))
}
