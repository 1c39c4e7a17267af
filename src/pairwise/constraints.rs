//! Turns the text of constraints into conditions on the numbers of values.

use super::compare::{Operand, Relation, number};
use super::condition::Condition;
use super::model::Model;
use super::problem::{Fault, Problem, Result};
use super::text::Line;

const MAX_DEPTH: usize = 100;
/// Each test compares every value of its parameter with every value on its right.
const MAX_COMPARISONS: usize = 50_000_000;
const FUNCTIONS: [&str; 2] = ["IsNegative", "IsPositive"];

pub fn parse(model: &mut Model, lines: &[Line]) -> Result<()> {
    let mut text = String::new();
    let mut starts = Vec::new();
    for line in lines {
        starts.push(text.len());
        text.extend([line.text, "\n"]);
    }
    let operands =
        model.parameters.iter().map(|p| Operand::of_parameter(p, model.syntax)).collect::<Vec<_>>();
    let mut parser = Parser {
        model,
        operands: &operands,
        lines,
        starts,
        length: text.len(),
        rest: &text,
        depth: 0,
        comparisons: 0,
        unknown: None,
        warnings: Vec::new(),
    };
    let (mut kept, mut dropped) = (Vec::new(), Vec::new());
    while !parser.rest.trim_start().is_empty() {
        let rule = parser.rule()?;
        match parser.unknown.take() {
            Some(message) => dropped.push(message),
            None => kept.push(rule),
        }
    }
    let warnings = parser.warnings;
    model.warnings.extend(warnings);
    (model.constraints, model.dropped_constraints) = (kept, dropped);
    Ok(())
}

fn after<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    let (head, tail) = text.trim_start().split_at_checked(word.len())?;
    head.eq_ignore_ascii_case(word).then_some(tail)
}

pub fn starts_with_function(text: &str) -> bool {
    FUNCTIONS.iter().any(|function| after(text, function).is_some())
}

struct Parser<'a> {
    model: &'a Model,
    operands: &'a [Operand],
    lines: &'a [Line<'a>],
    /// Where each line starts in the joined text, and how long that text is.
    starts: Vec<usize>,
    length: usize,
    rest: &'a str,
    depth: usize,
    comparisons: usize,
    /// Set when the current rule names a parameter that the model lacks.
    unknown: Option<String>,
    warnings: Vec<String>,
}

impl Parser<'_> {
    /// The message, at the line that was read last.
    fn say(&self, message: impl std::fmt::Display) -> String {
        let read = self.length - self.rest.len();
        self.lines[self.starts.partition_point(|&start| start < read).saturating_sub(1)]
            .say(message)
    }

    fn bad(&self, message: impl std::fmt::Display) -> Problem {
        Fault::Constraints.because(self.say(message))
    }

    fn expected(&mut self, what: &str) -> Problem {
        let found: String =
            self.rest.split_whitespace().next().unwrap_or("").chars().take(30).collect();
        if found.is_empty() {
            return self.bad(format!("expected {what} before the end of the file"));
        }
        self.eat(&found);
        self.bad(format!("expected {what} before `{found}`"))
    }

    fn eat(&mut self, word: &str) -> bool {
        after(self.rest, word).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, word: &str) -> Result<()> {
        if self.eat(word) { Ok(()) } else { Err(self.expected(&format!("`{word}`"))) }
    }

    fn rule(&mut self) -> Result<Condition> {
        let conditional = self.eat("IF");
        let mut rule = self.alternatives()?;
        if conditional {
            self.expect("THEN")?;
            let mut branches = vec![Condition::Any(vec![!rule.clone(), self.alternatives()?])];
            if self.eat("ELSE") {
                branches.push(Condition::Any(vec![rule, self.alternatives()?]));
            }
            rule = Condition::All(branches);
        }
        self.expect(";")?;
        Ok(rule)
    }

    fn alternatives(&mut self) -> Result<Condition> {
        self.joined("OR", Condition::Any, |parser| {
            parser.joined("AND", Condition::All, Self::unary)
        })
    }

    fn joined(
        &mut self,
        word: &str,
        join: fn(Vec<Condition>) -> Condition,
        part: fn(&mut Self) -> Result<Condition>,
    ) -> Result<Condition> {
        let mut parts = vec![part(self)?];
        while self.eat(word) {
            parts.push(part(self)?);
        }
        Ok(if parts.len() == 1 { parts.remove(0) } else { join(parts) })
    }

    fn unary(&mut self) -> Result<Condition> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(self.bad(format!("nested deeper than the limit of {MAX_DEPTH}")));
        }
        let condition = if self.eat("NOT") {
            !self.unary()?
        } else if self.eat("(") {
            let inner = self.alternatives()?;
            self.expect(")")?;
            inner
        } else if self.eat(FUNCTIONS[0]) {
            self.is_negative()?
        } else if self.eat(FUNCTIONS[1]) {
            !self.is_negative()?
        } else if self.eat("[") {
            self.test()?
        } else {
            return Err(self.expected("a test, such as `[Size] = 1`,"));
        };
        self.depth -= 1;
        Ok(condition)
    }

    fn is_negative(&mut self) -> Result<Condition> {
        self.expect("(")?;
        let name = self.until(')')?;
        let tests = match name.trim() {
            "" => self.model.negatives(),
            name => {
                Vec::from_iter(self.parameter(name).map(|column| self.model.is_negative(column)))
            }
        };
        let mut size = 0;
        tests
            .iter()
            .for_each(|test| test.visit_columns(&mut |column| size += self.operands[column].len()));
        self.spend(size)?;
        Ok(Condition::Any(tests))
    }

    fn parameter(&mut self, name: &str) -> Option<usize> {
        let found = self.model.find(name);
        if found.is_none() && self.unknown.is_none() {
            self.unknown = Some(self.say(format!("there is no parameter {name}")));
        }
        found
    }

    /// The text up to `end`, with escapes resolved.
    fn until(&mut self, end: char) -> Result<String> {
        let mut text = String::new();
        let mut chars = self.rest.chars();
        loop {
            match chars.next() {
                None => return Err(self.bad(format!("the closing `{end}` is missing"))),
                Some(c) if c == end => break,
                Some('\n') => {}
                Some('\\') => match chars.next() {
                    Some(c @ ('\\' | '"' | ']')) => text.push(c),
                    _ => return Err(self.bad(r#"the only escapes are \\, \" and \]"#)),
                },
                Some(c) => text.push(c),
            }
        }
        self.rest = chars.as_str();
        Ok(text)
    }

    fn literal(&mut self) -> Result<Operand> {
        if self.eat("\"") {
            return Ok(Operand::of_text(self.model.syntax.fold(&self.until('"')?)));
        }
        let rest = self.rest.trim_start();
        let in_number = |c: &u8| c.is_ascii_alphanumeric() || b"+-.".contains(c);
        let longest = rest.bytes().take(400).take_while(in_number).count();
        // A keyword may follow with no blank, so take the longest start that is a number.
        let Some((end, value)) =
            (1..=longest).rev().find_map(|end| Some((end, number(&rest[..end])?)))
        else {
            return Err(self.expected("a number or a text in double quotes"));
        };
        self.rest = &rest[end..];
        Ok(Operand::of_number(value))
    }

    fn test(&mut self) -> Result<Condition> {
        let name = self.until(']')?;
        let left = self.parameter(&name);
        let negated = self.eat("NOT");
        let test = if self.eat("IN") {
            self.expect("{")?;
            let mut members = vec![self.literal()?];
            while self.eat(",") {
                members.push(self.literal()?);
            }
            self.expect("}")?;
            self.with_literals(left, Relation::Equal, &members)?
        } else {
            let spellings = if negated { &Relation::SPELLINGS[..1] } else { &Relation::SPELLINGS };
            let Some(&(_, relation)) = spellings.iter().find(|(word, _)| self.eat(word)) else {
                return Err(self.expected(if negated {
                    "LIKE or IN"
                } else {
                    "=, <>, <, <=, >, >=, LIKE or IN"
                }));
            };
            if self.eat("[") {
                let name = self.until(']')?;
                let right = self.parameter(&name);
                self.with_parameter(left, relation, right)?
            } else {
                let literal = self.literal()?;
                self.with_literals(left, relation, &[literal])?
            }
        };
        Ok(if negated { !test } else { test })
    }

    fn spend(&mut self, comparisons: usize) -> Result<()> {
        self.comparisons += comparisons;
        if self.comparisons > MAX_COMPARISONS {
            return Err(
                self.bad(format!("over the limit of {MAX_COMPARISONS} comparisons of values"))
            );
        }
        Ok(())
    }

    /// For each value on the right, which values of the parameter stand in the relation to it.
    fn table(
        &mut self,
        left: usize,
        relation: Relation,
        right: &Operand,
    ) -> Result<Vec<Vec<bool>>> {
        self.spend(self.operands[left].len() * right.len())?;
        let name = &self.model.parameters[left].name;
        self.operands[left]
            .table(relation, right)
            .map_err(|why| self.bad(format!("[{name}] {why}")))
    }

    fn with_literals(
        &mut self,
        left: Option<usize>,
        relation: Relation,
        literals: &[Operand],
    ) -> Result<Condition> {
        let Some(left) = left else { return Ok(Condition::All(Vec::new())) };
        let mut marks = vec![false; self.operands[left].len()];
        for literal in literals {
            let table = self.table(left, relation, literal)?;
            marks.iter_mut().zip(&table[0]).for_each(|(mark, holds)| *mark |= holds);
        }
        if marks.iter().all(|&mark| mark == marks[0]) {
            let name = &self.model.parameters[left].name;
            let amount = if marks[0] { "every" } else { "no" };
            let warning = self.say(format!("a test holds for {amount} value of {name}"));
            self.warnings.push(format!("Constraints Warning: {warning}"));
        }
        Ok(Condition::In(left, marks))
    }

    fn with_parameter(
        &mut self,
        left: Option<usize>,
        relation: Relation,
        right: Option<usize>,
    ) -> Result<Condition> {
        let (Some(left), Some(right)) = (left, right) else {
            return Ok(Condition::All(Vec::new()));
        };
        if left == right {
            return Err(self.bad("a parameter is compared with itself"));
        }
        let operands = self.operands;
        let size = operands[right].len();
        self.spend(size * size)?;
        let table = self.table(left, relation, &operands[right])?;
        let implications = table.into_iter().enumerate().map(|(value, marks)| {
            let another = Condition::In(right, (0..size).map(|other| other != value).collect());
            Condition::Any(vec![another, Condition::In(left, marks)])
        });
        Ok(Condition::All(implications.collect()))
    }
}
