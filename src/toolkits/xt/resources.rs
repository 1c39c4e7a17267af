//! Reads any resource of an Xt widget.

use crate::base::error::Result;
use crate::desktop::Desktop;
use crate::toolkits::Value;
use crate::toolkits::probed;

pub fn read(desktop: &mut Desktop, pid: i32, address: u64, name: &str) -> Result<Option<Value>> {
    let name = ["XmN", "XtN"].iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(name);
    let answer =
        probed::ask(desktop, pid, &["resource", &address.to_string(), name])?.unwrap_or_default();
    let fields: Vec<_> = answer.split_terminator('\0').collect();
    Ok(Some(match fields[..] {
        ["String" | "XmString", _, text] => Value::Text(text.into()),
        ["Boolean" | "Bool", _, number] | ["Set", _, number @ ("0" | "1"), ..] => {
            Value::flag(number != "0")
        }
        [kind, _, pixel] if kind.ends_with("Pixel") || kind == "SelectColor" => {
            let colour = desktop.screen()?.colour_of(pixel.parse().unwrap_or(0));
            Value::Word(vec![format!("#{colour:06x}"), pixel.into()])
        }
        [_, _, number, word] => Value::Word(vec![word.into(), format!("Xm{word}"), number.into()]),
        [_, _, number] => Value::word(number),
        _ => return Ok(None),
    }))
}
