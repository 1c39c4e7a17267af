//! The checker's own reading of parameters and sub-models.

use super::rules::{self, Rule};
use regex::Regex;
use std::sync::LazyLock;

static FIRST_RULE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^(?i)(if$|(if|not)[\sa-z]*[(\[]|[(\[])").unwrap());

#[derive(Clone)]
pub struct Value {
    pub name: String,
    /// Each way in which it may appear in the output.
    pub printed: Vec<String>,
    pub negative: bool,
}

pub struct Parameter {
    pub name: String,
    pub order: Option<usize>,
    pub values: Vec<Value>,
}

#[derive(Default)]
pub struct Model {
    pub order: usize,
    pub case_sensitive: bool,
    pub parameters: Vec<Parameter>,
    pub sub_models: Vec<(Vec<usize>, Option<usize>)>,
    pub rules: Vec<Rule>,
}

impl Model {
    pub fn new(text: &str, options: &[impl AsRef<str>]) -> Self {
        let option = |letter: &str| {
            let found = options
                .iter()
                .map(AsRef::as_ref)
                .find(|word| word.get(1..2).is_some_and(|l| l.eq_ignore_ascii_case(letter)));
            found.map(|word| word.get(3..).unwrap_or("").replace("space", " ").replace("tab", "\t"))
        };
        let [comma, bar, tilde] = [("d", ","), ("a", "|"), ("n", "~")]
            .map(|(letter, usual)| option(letter).unwrap_or(usual.into()));
        let order = option("o")
            .map_or(2, |order| order.parse::<f64>().map_or(usize::MAX, |order| order as usize));
        let mut model = Self { order, case_sensitive: option("c").is_some(), ..Self::default() };

        let mut lines = text
            .lines()
            .map(str::trim)
            .filter(|line| !line.is_empty() && !line.starts_with('#'))
            .peekable();
        while let Some(line) = lines.next_if(|line| !FIRST_RULE.is_match(line)) {
            match line.strip_prefix('{').and_then(|rest| rest.split_once('}')) {
                Some((list, tail)) => model.add_sub_model(list.trim(), tail, &comma),
                None => model.add_parameter(line, &comma, &bar, &tilde),
            }
        }
        model.rules = rules::parse(&model, &Vec::from_iter(lines).join(" "));
        model
    }

    pub fn fold(&self, text: &str) -> String {
        if self.case_sensitive { text.to_owned() } else { text.to_uppercase() }
    }

    pub fn column(&self, name: &str) -> Option<usize> {
        self.parameters.iter().position(|parameter| self.fold(&parameter.name) == self.fold(name))
    }

    fn add_sub_model(&mut self, list: &str, tail: &str, comma: &str) {
        let members = |comma: &str| {
            list.split(comma).map(|name| self.column(name.trim())).collect::<Option<Vec<_>>>()
        };
        if let Some(mut members) = members(",").or(members(comma)) {
            members.sort();
            members.dedup();
            self.sub_models.push((members, tail.replace('@', "").trim().parse().ok()));
        }
    }

    fn add_parameter(&mut self, line: &str, comma: &str, bar: &str, tilde: &str) {
        let (head, list) = line.split_once(':').or(line.split_once(comma)).unwrap();
        let ordered = head
            .rsplit_once('@')
            .and_then(|(name, order)| Some((name, Some(order.trim().parse().ok()?))));
        let (name, order) = ordered.unwrap_or((head, None));
        let mut values: Vec<Value> = Vec::new();
        for mut item in list.split(comma).map(str::trim) {
            if let Some(other) =
                item.strip_prefix('<').and_then(|rest| self.column(rest.strip_suffix('>')?))
            {
                values.extend(self.parameters[other].values.clone());
                continue;
            }
            if let Some((names, weight)) =
                item.strip_suffix(')').and_then(|rest| rest.rsplit_once('('))
                && weight.trim().parse().is_ok_and(|weight: f64| weight >= 1.0)
            {
                item = names.trim();
            }
            let sign = if item.starts_with(tilde) { tilde } else { "" };
            let names = Vec::from_iter(item[sign.len()..].split(bar).map(str::trim));
            let printed = names.iter().map(|name| format!("{sign}{name}")).collect();
            values.push(Value { name: names[0].to_owned(), printed, negative: !sign.is_empty() });
        }
        // The output cannot tell apart values that share a name.
        for later in (0..values.len()).rev() {
            let shares =
                |value: &Value| value.printed.iter().any(|it| values[later].printed.contains(it));
            if let Some(first) = values[..later].iter().position(shares) {
                let twin = values.remove(later);
                values[first].printed.extend(twin.printed);
            }
        }
        self.parameters.push(Parameter { name: name.trim().to_owned(), order, values });
    }
}
