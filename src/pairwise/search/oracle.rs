//! Answers whether some values can stand together in a row that keeps every rule.

use crate::pairwise::condition::{Choice, Condition, Row};
use batsat::{BasicSolver, Lit, SolverInterface, lbool};

pub struct Oracle {
    rules: Vec<Condition>,
    /// For each column, the rules that mention it.
    mentions: Vec<Vec<usize>>,
    solver: BasicSolver,
    /// For each column that a rule mentions, a literal a value.
    literals: Vec<Vec<Lit>>,
    /// A whole row that keeps the rules. Most questions are answered by changing a cell of it.
    witness: Row,
}

impl Oracle {
    /// `None` if no row keeps the rules.
    pub fn new(sizes: &[u32], mut pending: Vec<Condition>) -> Option<Self> {
        let mut oracle = Self {
            rules: Vec::new(),
            mentions: vec![Vec::new(); sizes.len()],
            solver: BasicSolver::default(),
            literals: vec![Vec::new(); sizes.len()],
            witness: vec![0; sizes.len()],
        };
        while let Some(rule) = pending.pop() {
            match rule {
                Condition::All(parts) => pending.extend(parts),
                rule => oracle.add_rule(rule, sizes),
            }
        }
        oracle.solve(&[]).ok().map(|()| oracle)
    }

    fn add_rule(&mut self, rule: Condition, sizes: &[u32]) {
        let number = self.rules.len();
        rule.visit_columns(&mut |column| {
            if self.mentions[column].is_empty() {
                self.add_column(column, sizes[column]);
            }
            if self.mentions[column].last() != Some(&number) {
                self.mentions[column].push(number);
            }
        });
        let clause = self.alternatives(&rule);
        self.add_clause(clause);
        self.rules.push(rule);
    }

    fn add_column(&mut self, column: usize, size: u32) {
        let literals: Vec<Lit> = (0..size).map(|_| self.fresh()).collect();
        self.add_clause(literals.clone());
        // At most one: in pairs within a short run, and each run against all that came before it.
        let mut earlier = None;
        for run in literals.chunks(8) {
            let rivals: Vec<Lit> = run.iter().copied().chain(earlier).collect();
            for (at, &one) in rivals.iter().enumerate() {
                rivals[..at].iter().for_each(|&other| self.add_clause(vec![!one, !other]));
            }
            earlier = (size > 8).then(|| self.either(rivals));
        }
        self.literals[column] = literals;
    }

    fn fresh(&mut self) -> Lit {
        Lit::new(self.solver.new_var_default(), true)
    }

    fn add_clause(&mut self, mut clause: Vec<Lit>) {
        self.solver.add_clause_reuse(&mut clause);
    }

    /// A literal that is true exactly when one of these is.
    fn either(&mut self, mut literals: Vec<Lit>) -> Lit {
        if let [only] = literals[..] {
            return only;
        }
        let gate = self.fresh();
        literals.iter().for_each(|&literal| self.add_clause(vec![!literal, gate]));
        literals.push(!gate);
        self.add_clause(literals);
        gate
    }

    fn encode(&mut self, condition: &Condition) -> Lit {
        let alternatives = self.alternatives(condition);
        self.either(alternatives)
    }

    /// Literals of which one is true exactly when the condition holds.
    fn alternatives(&mut self, condition: &Condition) -> Vec<Lit> {
        match condition {
            Condition::In(column, marks) => {
                let marked = |wanted: bool| -> Vec<Lit> {
                    let all = self.literals[*column].iter().zip(marks);
                    all.filter(|&(_, &mark)| mark == wanted).map(|(&literal, _)| literal).collect()
                };
                if let [excluded] = marked(false)[..] { vec![!excluded] } else { marked(true) }
            }
            Condition::Not(inner) => vec![!self.encode(inner)],
            Condition::Any(parts) => {
                parts.iter().flat_map(|part| self.alternatives(part)).collect()
            }
            Condition::All(parts) => {
                let failures = parts.iter().map(|part| !self.encode(part)).collect();
                vec![!self.either(failures)]
            }
            Condition::Several(parts) => {
                let (mut earlier, mut seconds) = (self.either(Vec::new()), Vec::new());
                for part in parts {
                    let this = self.encode(part);
                    seconds.push(!self.either(vec![!earlier, !this]));
                    earlier = self.either(vec![earlier, this]);
                }
                seconds
            }
        }
    }

    pub fn has_rules(&self) -> bool {
        !self.rules.is_empty()
    }

    pub fn constrains(&self, column: usize) -> bool {
        !self.mentions[column].is_empty()
    }

    /// A row that keeps the rules and, in constrained columns, has the choices last admitted.
    pub fn witness(&self) -> &[u32] {
        &self.witness
    }

    /// Whether the row, which may have open cells, plainly breaks a rule about the column.
    pub fn breaks(&self, row: &[u32], column: usize) -> bool {
        self.mentions[column].iter().any(|&rule| self.rules[rule].holds(row) == Some(false))
    }

    /// Fails with some of the choices that cannot stand together.
    pub fn admit(&mut self, choices: &[Choice]) -> Result<(), Vec<Choice>> {
        let differs =
            |&&(column, value): &&Choice| self.constrains(column) && self.witness[column] != value;
        let mut changes: Vec<Choice> = choices.iter().filter(differs).copied().collect();
        self.swap_into_witness(&mut changes);
        if changes.iter().all(|&(column, _)| !self.breaks(&self.witness, column)) {
            return Ok(());
        }
        self.swap_into_witness(&mut changes);
        self.solve(choices)
    }

    fn swap_into_witness(&mut self, choices: &mut [Choice]) {
        for (column, value) in choices {
            std::mem::swap(&mut self.witness[*column], value);
        }
    }

    fn solve(&mut self, choices: &[Choice]) -> Result<(), Vec<Choice>> {
        let literal =
            |&(column, value): &Choice| self.literals[column].get(value as usize).copied();
        let assumptions: Vec<Lit> = choices.iter().filter_map(literal).collect();
        if self.solver.solve_limited(&assumptions) != lbool::TRUE {
            let blamed = |choice: &&Choice| {
                literal(choice).is_some_and(|l| self.solver.unsat_core_contains_var(l.var()))
            };
            return Err(choices.iter().filter(blamed).copied().collect());
        }
        for (cell, literals) in self.witness.iter_mut().zip(&self.literals) {
            let chosen =
                literals.iter().position(|&literal| self.solver.value_lit(literal) == lbool::TRUE);
            *cell = chosen.unwrap_or(0) as u32;
        }
        Ok(())
    }
}
