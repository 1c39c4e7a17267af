//! What takes a click in a Tk program.

use super::{evaluate, literal};
use crate::base::error::Result;
use crate::desktop::Desktop;
use crate::model::Widget;
use crate::toolkits::input::Click;

fn is_within(path: &str, outer: &str) -> bool {
    outer == "."
        || path.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

pub fn in_the_way(desktop: &mut Desktop, click: &Click) -> Result<Option<String>> {
    let (anchor, x, y) = (&click.anchor().handle, click.point.x, click.point.y);
    let script = format!(
        "apply {{w {{set g [grab current $w]; set hit [winfo containing -displayof $w {x} {y}]\n\
         join [list $g [expr {{$g eq {{}} ? {{}} : [winfo class $g]}}] $hit \
         [expr {{$hit eq {{}} ? {{}} : [winfo class $hit]}}]] \\x1f}}}} {}",
        literal(&anchor.path)
    );
    let answer = evaluate(desktop, anchor, &script)?.unwrap_or_default();
    let [grab, grab_class, hit, hit_class] = answer.split('\x1f').collect::<Vec<_>>()[..] else {
        return Ok(None);
    };
    let at = |path: String| {
        move |it: &Widget| it.handle.number == anchor.number && it.handle.path == path
    };
    // A menu passes input on to its neighbours.
    if !grab.is_empty()
        && !is_within(&anchor.path, grab)
        && !grab_class.to_lowercase().contains("menu")
    {
        return Ok(Some(
            click
                .name_of(at(grab.into()))
                .map_or("a grab".into(), |it| format!("the grab of {it}")),
        ));
    }
    match hit_class {
        "Busy" => Ok(Some("the window of `tk busy`".into())),
        _ => Ok(click.rival([at(hit.into())].into_iter())),
    }
}
