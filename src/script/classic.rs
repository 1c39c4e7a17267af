//! Reads a classic script: QATS's preprocessing and tokens, and the wording of its trace.

use super::arguments::Arguments;
use super::words::Word;
use super::{Command, Component, Item, Preprocessor, Script, Step, pictures, qats};
use crate::base::error::Result;
use crate::base::source::{Source, suggestion};
use regex::Regex;
use std::sync::{Arc, LazyLock};

/// A string, a modifier, a word or a number.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#""[^"]*"|<[A-Za-z0-9]+>|-?\.?[0-9]+|[A-Za-z~/-][A-Za-z0-9_$~/-]*"#).expect("valid")
});

/// Whether the script presses a panel's buttons and launches nothing.
pub(super) fn is_classic(source: &Source) -> bool {
    let mut presses = false;
    for first in source.text.lines().filter_map(|line| line.split_whitespace().next()) {
        match first {
            "Launch" => return false,
            "Continue" | "Exit" => presses = true,
            _ => {}
        }
    }
    presses
}

fn word(start: usize, token: &str) -> Word<'_> {
    let mut word = Word::plain(start, token);
    if token.starts_with('"') {
        word.quoted = true;
        word.text = token[1..token.len() - 1].replace("\\n", "\n").replace("\\t", "\t").into();
    } else if let Ok(number) = token.replace('.', "").parse::<i64>() {
        word.text = number.to_string().into();
    }
    word
}

pub(super) fn parse(source: &Arc<Source>) -> Result<Script> {
    let mut preprocessor = Preprocessor::default();
    let mut commands: Vec<Vec<Word>> = Vec::new();
    for (start, line) in source.lines() {
        if !preprocessor.keeps(line) || line.starts_with('#') {
            continue;
        }
        source.at(start..start + line.len()).require_utf8()?;
        for token in TOKEN.find_iter(line) {
            let word = word(start + token.start(), token.as_str());
            match commands.last_mut() {
                Some(words) if !qats::COMMANDS.contains(&token.as_str()) => words.push(word),
                _ => commands.push(vec![word]),
            }
        }
    }
    let items = commands.into_iter().map(|words| step(source, words).map(Item::Step));
    let items = items.collect::<Result<Vec<_>>>()?;
    Ok(Script { classic: true, has_commands: !items.is_empty(), items, ..Script::default() })
}

fn step(source: &Arc<Source>, words: Vec<Word>) -> Result<Step> {
    let spelled = |word: &Word| match word.quoted {
        true => source.text[word.span.clone()].to_owned(),
        false => word.text.to_string(),
    };
    let tokens: Vec<String> = words.iter().map(spelled).collect();
    let (name, mut args) = (tokens[0].as_str(), Arguments::new(source, words, true));
    if !qats::COMMANDS.contains(&name) {
        let hint = suggestion(name, qats::COMMANDS);
        return Err(args.reject(format!("unknown command `{name}` in a classic script{hint}")));
    }
    let mut command = qats::command(name, &mut args)?;
    args.finish()?;
    if let Command::Compare { target, name, .. } = &mut command {
        *name = pictures::default_name(target.as_ref());
    }
    Ok(Step { classic_trace: Some(trace(&tokens).into()), ..Step::new(command, args.position()) })
}

/// What follows the number in the trace of a command that has been parsed; empty if it has none.
fn trace(tokens: &[String]) -> String {
    let (name, tokens) = (tokens[0].as_str(), &tokens[1..]);
    let held_at = tokens.iter().position(|it| it.starts_with('<') || it.starts_with("Btn"));
    let (plain, held) = tokens.split_at(held_at.unwrap_or(tokens.len()));
    let modifiers: String = (held.iter().filter(|token| token.starts_with('<')))
        .map(|token| token.replace("<Meta>", "<Mod1>") + " ")
        .collect();
    let mut after = held.iter().filter(|token| !token.starts_with('<')).map(String::as_str);
    let (button, count) = (after.next().unwrap_or(""), after.next().filter(|&count| count != "0"));
    let plain_at = |index: usize| plain.get(index).map_or("", String::as_str);
    let component = Component::from_word(plain_at(1));
    let past = 1 + usize::from(component.is_some());
    let (widget, place) = (plain_at(0), plain_at(past));
    let component = match component.map(Component::canonical).unwrap_or_default() {
        list if ["RSelectionList", "RFileList", "RDirList"].contains(&list.as_str()) => list + "1",
        other => other.replace("RTearOffButton", ""),
    };
    let arguments = match name {
        "WindowItemCheck" => return String::new(),
        "ClickMB" => format!("{modifiers}{button} {}", count.unwrap_or("")),
        "PressMB" | "ReleaseMB" => format!("{modifiers}{button} "),
        "ClickKey" | "PressKey" | "ReleaseKey" => match tokens.last().map_or("", String::as_str) {
            "KNone" => modifiers,
            "KAt" => modifiers + "KeyAt",
            "KExcalmation" => modifiers + "KExclamation",
            "RMenuBar" => modifiers + "KMenuBar",
            key => modifiers + key,
        },
        "LocatePointer" => format!("{widget} {component} {place}"),
        "LocatePointerXYRel" => format!("{place} {} {widget} {component} 0", plain_at(past + 1)),
        "LocatePointerXYAbs" => plain.join(" "),
        "CompareVisual" => format!("{widget} {component}"),
        "DragComponent" => format!("{widget} {component} {place} {modifiers}{button}"),
        "DragXYRelative" if widget == "Any" => {
            let second = plain.get(2).map_or("-1", String::as_str);
            format!("542 {} {second} {modifiers}{button}", plain_at(1))
        }
        "DragXYRelative" | "DragXYAbs" | "DragSliderValue" => {
            format!("{} {} {modifiers}{button}", plain_at(0), plain_at(1))
        }
        "System" => tokens.join(" ") + " ",
        "Wait" if tokens.is_empty() => "0".into(),
        _ if tokens.is_empty() => return name.into(),
        _ => tokens.join(" "),
    };
    format!("{name} {arguments}")
}
