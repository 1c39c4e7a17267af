//! The checker's own reading of constraints.

use super::model::Model;
use regex::Regex;
use std::collections::{BTreeSet, VecDeque};
use std::sync::LazyLock;

static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let words = r"(?i-u:is(negative|positive))\s*\([^)]*\)|(?i-u:if|then|else|and|or|not|like|in)";
    Regex::new(&format!(
        r#"\[(\\.|[^\]\\])*\]|"(\\.|[^"\\])*"|{words}|[-+]?[0-9.]+([eE][-+]?[0-9]+)?|<>|<=|>=|\S"#
    ))
    .unwrap()
});

pub struct Rule {
    pub expression: Expression,
    pub columns: BTreeSet<usize>,
    /// How often it has ended a line of search.
    pub failures: std::cell::Cell<usize>,
}

pub enum Expression {
    /// Two columns, which may be the same one, and the truth for each pair of their values.
    Table(usize, usize, Vec<Vec<bool>>),
    Not(Box<Expression>),
    Or(Vec<Expression>),
    IfThenElse(Box<[Expression; 3]>),
}

impl Expression {
    pub fn truth(&self, cells: &[Option<usize>]) -> Option<bool> {
        match self {
            Self::Table(left, right, table) => Some(table[cells[*left]?][cells[*right]?]),
            Self::Not(inner) => Some(!inner.truth(cells)?),
            Self::Or(parts) => {
                let mut truth = Some(false);
                for part in parts {
                    match part.truth(cells) {
                        Some(true) => return Some(true),
                        Some(false) => {}
                        None => truth = None,
                    }
                }
                truth
            }
            Self::IfThenElse(parts) => match parts[0].truth(cells) {
                Some(condition) => parts[if condition { 1 } else { 2 }].truth(cells),
                None => parts[1].truth(cells).filter(|&truth| parts[2].truth(cells) == Some(truth)),
            },
        }
    }
}

fn not(inner: Expression) -> Expression {
    Expression::Not(Box::new(inner))
}

pub fn parse(model: &Model, text: &str) -> Vec<Rule> {
    let tokens = TOKEN.find_iter(text).map(|token| token.as_str()).collect();
    let mut parser = Parser { model, tokens, columns: BTreeSet::new(), names_are_known: true };
    let mut rules = Vec::new();
    while !parser.tokens.is_empty() {
        let conditional = parser.take("if");
        let mut expression = parser.or();
        if conditional {
            assert!(parser.take("then"));
            let then = parser.or();
            let otherwise =
                if parser.take("else") { parser.or() } else { not(Expression::Or(vec![])) };
            expression = Expression::IfThenElse(Box::new([expression, then, otherwise]));
        }
        assert!(parser.take(";"), "{:?}", parser.tokens);
        let columns = std::mem::take(&mut parser.columns);
        if std::mem::replace(&mut parser.names_are_known, true) {
            rules.push(Rule { expression, columns, failures: 0.into() });
        }
    }
    rules
}

struct Parser<'a> {
    model: &'a Model,
    tokens: VecDeque<&'a str>,
    columns: BTreeSet<usize>,
    names_are_known: bool,
}

impl<'a> Parser<'a> {
    fn next(&mut self) -> &'a str {
        self.tokens.pop_front().unwrap()
    }

    fn take(&mut self, word: &str) -> bool {
        self.tokens.pop_front_if(|token| token.eq_ignore_ascii_case(word)).is_some()
    }

    fn column(&mut self, name: &str) -> usize {
        let column = self.model.column(name);
        self.names_are_known &= column.is_some();
        self.columns.extend(column);
        column.unwrap_or(0)
    }

    fn or(&mut self) -> Expression {
        let mut alternatives = Vec::new();
        while alternatives.is_empty() || self.take("or") {
            let mut failures = vec![not(self.factor())];
            while self.take("and") {
                failures.push(not(self.factor()));
            }
            alternatives.push(not(Expression::Or(failures)));
        }
        Expression::Or(alternatives)
    }

    fn factor(&mut self) -> Expression {
        if self.take("not") {
            return not(self.factor());
        }
        if self.take("(") {
            let inner = self.or();
            assert!(self.take(")"));
            return inner;
        }
        let token = self.next();
        if !token.starts_with('[') {
            return self.function(token);
        }
        let left = self.column(&unquote(token));
        let negated = self.take("not");
        let test = if self.take("in") {
            let mut members = Vec::new();
            while self.next() != "}" {
                members.push(self.comparison(left, "="));
            }
            Expression::Or(members)
        } else {
            let operator = self.next();
            self.comparison(left, operator)
        };
        if negated { not(test) } else { test }
    }

    fn function(&mut self, call: &str) -> Expression {
        let (function, name) = call.trim_end_matches(')').split_once('(').expect(call);
        let columns = match name.trim() {
            "" => Vec::from_iter(0..self.model.parameters.len()),
            name => vec![self.column(name)],
        };
        self.columns.extend(&columns);
        let is_negative = |column: usize| {
            let values = &self.model.parameters[column].values;
            Expression::Table(
                column,
                column,
                values.iter().map(|value| vec![value.negative; values.len()]).collect(),
            )
        };
        let some_negative = Expression::Or(columns.into_iter().map(is_negative).collect());
        if function.to_lowercase().contains("negative") {
            some_negative
        } else {
            not(some_negative)
        }
    }

    fn comparison(&mut self, left: usize, operator: &str) -> Expression {
        let model = self.model;
        let names = |column: usize| {
            Vec::from_iter(model.parameters[column].values.iter().map(|v| model.fold(&v.name)))
        };
        let all_numbers = |names: &[String]| names.iter().all(|name| name.parse::<f64>().is_ok());
        let (lefts, token) = (names(left), self.next());
        let right = if token.starts_with('[') { self.column(&unquote(token)) } else { left };
        let (rights, numeric) = match &token[..1] {
            "[" => (names(right), all_numbers(&lefts) && all_numbers(&names(right))),
            "\"" => (vec![model.fold(&unquote(token)); lefts.len()], false),
            _ => (vec![token.to_owned(); lefts.len()], true),
        };
        let holds = |a: &String, b: &String| {
            let number = |text: &str| text.parse().unwrap_or(f64::NAN);
            match operator.to_lowercase().as_str() {
                "like" => like(&Vec::from_iter(a.chars()), &Vec::from_iter(b.chars())),
                _ if numeric => compare(number(a), operator, number(b)),
                _ => compare(a, operator, b),
            }
        };
        Expression::Table(
            left,
            right,
            lefts.iter().map(|a| rights.iter().map(|b| holds(a, b)).collect()).collect(),
        )
    }
}

fn unquote(token: &str) -> String {
    let pieces = token[1..token.len() - 1].split(r"\\");
    Vec::from_iter(pieces.map(|piece| piece.replace('\\', ""))).join("\\")
}

fn compare<T: PartialOrd>(a: T, operator: &str, b: T) -> bool {
    match operator {
        "=" => a == b,
        "<>" => a != b,
        "<" => a < b,
        "<=" => a <= b,
        ">" => a > b,
        ">=" => a >= b,
        _ => panic!("unknown operator {operator}"),
    }
}

fn like(text: &[char], pattern: &[char]) -> bool {
    match (text, pattern) {
        (_, []) => text.is_empty(),
        (_, ['*', rest @ ..]) => (0..=text.len()).any(|skipped| like(&text[skipped..], rest)),
        ([], _) => false,
        ([c, text @ ..], [wanted, rest @ ..]) => {
            (c == wanted || *wanted == '?') && like(text, rest)
        }
    }
}
