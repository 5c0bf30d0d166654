//! The terms of constraints: reads them, checks their types, and works them out for every value.

use std::cmp::Ordering;

use super::Number;
use super::scanner::Scanner;
use crate::error::quoted;
use crate::model::Predicate;
use crate::{Error, Model, Warning, limits};

type Relation = fn(Ordering) -> bool;

/// Longer symbols come first.
const RELATIONS: [(&str, Relation); 6] = [
    ("<>", Ordering::is_ne),
    ("<=", Ordering::is_le),
    (">=", Ordering::is_ge),
    ("<", Ordering::is_lt),
    (">", Ordering::is_gt),
    ("=", Ordering::is_eq),
];

/// A value as constraints see it.
enum Operand {
    Number(Number),
    /// Folded.
    Text(String),
}

impl Operand {
    fn compare(&self, other: &Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Number(left), Self::Number(right)) => Some(left.compare(*right)),
            (Self::Text(left), Self::Text(right)) => Some(left.cmp(right)),
            _ => None,
        }
    }
}

pub(super) struct Terms<'m> {
    model: &'m Model,
    operands: Vec<Vec<Operand>>,
    comparisons: usize,
    /// The line of the term being read.
    line: usize,
    /// Says so, if a term named a parameter that the model lacks.
    pub unknown: Option<String>,
    pub doubts: Vec<Warning>,
}

pub(super) fn unknown_parameter(model: &Model, name: &str) -> String {
    let short = |name: &&str| name.len() <= 100;
    let nearest = (model.parameter_names().filter(short))
        .filter(|other| other.len().abs_diff(name.len()) <= 6)
        .find(|other| strsim::osa_distance(&other.to_uppercase(), &name.to_uppercase()) <= 1);
    let hint = nearest.map(|other| format!(" (did you mean {}?)", quoted(other)));
    format!(
        "there is no parameter {}{}",
        quoted(name),
        hint.unwrap_or_default()
    )
}

impl<'m> Terms<'m> {
    pub fn new(model: &'m Model) -> Self {
        let operands = model
            .parameters
            .iter()
            .map(|parameter| match &parameter.numbers {
                Some(numbers) => numbers.iter().copied().map(Operand::Number).collect(),
                None => (parameter.values.iter())
                    .map(|value| Operand::Text(model.syntax.fold(&value.names[0])))
                    .collect(),
            });
        Self {
            model,
            operands: operands.collect(),
            comparisons: 0,
            line: 0,
            unknown: None,
            doubts: Vec::new(),
        }
    }

    pub fn read(&mut self, scanner: &mut Scanner) -> Result<Predicate, Error> {
        self.line = scanner.line;
        // A term on an unknown parameter is only read, since its constraint will be skipped.
        Ok(self.term(scanner)?.unwrap_or(Predicate::And(Vec::new())))
    }

    fn term(&mut self, scanner: &mut Scanner) -> Result<Option<Predicate>, Error> {
        if scanner.word("IsNegative") {
            return self.is_negative(scanner);
        }
        if scanner.word("IsPositive") {
            return Ok(self.is_negative(scanner)?.map(negate));
        }
        let Some(name) = scanner.enclosed('[', ']')? else {
            return Err(scanner.expected("a parameter in brackets, such as `[Name]`"));
        };
        let left = self.parameter(&name)?;
        let negated = scanner.word("NOT");
        let term = if scanner.word("LIKE") {
            let Some(pattern) = scanner.enclosed('"', '"')? else {
                return Err(scanner.expected("a pattern in double quotes"));
            };
            left.map(|left| self.like(left, &pattern)).transpose()?
        } else if scanner.word("IN") {
            scanner.require("{", "`{`")?;
            let mut set = vec![self.literal(scanner)?];
            while scanner.symbol(",") {
                set.push(self.literal(scanner)?);
            }
            scanner.require("}", "`,` or `}`")?;
            left.map(|left| self.compare(left, Ordering::is_eq, &set))
                .transpose()?
        } else if negated {
            return Err(scanner.expected("`IN` or `LIKE`"));
        } else {
            self.relation(left, scanner)?
        };
        Ok(if negated { term.map(negate) } else { term })
    }

    fn relation(
        &mut self,
        left: Option<usize>,
        scanner: &mut Scanner,
    ) -> Result<Option<Predicate>, Error> {
        let Some((_, relation)) = RELATIONS
            .into_iter()
            .find(|(symbol, _)| scanner.symbol(symbol))
        else {
            return Err(scanner.expected("`=`, `<>`, `<`, `<=`, `>`, `>=`, `IN` or `LIKE`"));
        };
        let Some(name) = scanner.enclosed('[', ']')? else {
            let literal = [self.literal(scanner)?];
            return left
                .map(|left| self.compare(left, relation, &literal))
                .transpose();
        };
        let Some((left, right)) = left.zip(self.parameter(&name)?) else {
            return Ok(None);
        };
        self.spend(self.operands[left].len() * self.operands[right].len())?;
        let against = |value: &Operand| -> Option<Vec<bool>> {
            let others = self.operands[right].iter();
            others
                .map(|other| value.compare(other).map(relation))
                .collect()
        };
        let Some(table) = self.operands[left].iter().map(against).collect() else {
            let message = format!("{}, but {}", self.kind(left), self.kind(right));
            return Err(Error::at(self.line, message));
        };
        Ok(Some(Predicate::Relation(left, right, table)))
    }

    /// With no argument: whether any parameter's value is negative.
    fn is_negative(&mut self, scanner: &mut Scanner) -> Result<Option<Predicate>, Error> {
        let Some(argument) = scanner.enclosed('(', ')')? else {
            return Err(scanner.expected("`(`"));
        };
        let parameters = &self.model.parameters;
        let term = |at: usize| Predicate::Term(at, parameters[at].negatives());
        let name = argument.trim();
        if name.is_empty() {
            self.spend(10 * self.operands.iter().map(Vec::len).sum::<usize>())?;
            let able = (0..parameters.len()).filter(|&at| parameters[at].has_negatives());
            return Ok(Some(Predicate::Or(able.map(term).collect())));
        }
        let bare = name
            .strip_prefix('[')
            .and_then(|rest| rest.strip_suffix(']'));
        Ok(self.parameter(bare.unwrap_or(name))?.map(term))
    }

    fn parameter(&mut self, name: &str) -> Result<Option<usize>, Error> {
        let found = self.model.find(name);
        if found.is_none() && self.unknown.is_none() {
            self.spend(10 * self.operands.len())?;
            self.unknown = Some(unknown_parameter(self.model, name));
        }
        self.spend(found.map_or(0, |at| self.operands[at].len()))?;
        Ok(found)
    }

    /// The value, and its spelling.
    fn literal(&self, scanner: &mut Scanner) -> Result<(Operand, String), Error> {
        if let Some(text) = scanner.enclosed('"', '"')? {
            return Ok((Operand::Text(self.model.syntax.fold(&text)), text));
        }
        match scanner.number() {
            Some((number, digits)) => Ok((Operand::Number(number), digits.to_owned())),
            None => Err(scanner.expected("a number, or text in double quotes")),
        }
    }

    /// Whether each value stands in the relation to any of the literals.
    fn compare(
        &mut self,
        parameter: usize,
        relation: Relation,
        literals: &[(Operand, String)],
    ) -> Result<Predicate, Error> {
        self.spend(
            self.operands[parameter]
                .len()
                .saturating_mul(literals.len()),
        )?;
        let mut truth = vec![false; self.operands[parameter].len()];
        let is_equality = relation(Ordering::Less) == relation(Ordering::Greater);
        for (literal, spelling) in literals {
            let mut exists = false;
            for (truth, value) in truth.iter_mut().zip(&self.operands[parameter]) {
                let Some(ordering) = value.compare(literal) else {
                    let fix = match literal {
                        Operand::Number(_) => "in double quotes",
                        Operand::Text(_) => "a number without quotes",
                    };
                    let message = format!(
                        "{}, so {} must be {fix}",
                        self.kind(parameter),
                        quoted(spelling)
                    );
                    return Err(Error::at(self.line, message));
                };
                *truth |= relation(ordering);
                exists |= ordering.is_eq();
            }
            if is_equality && !exists {
                let name = quoted(&self.model.parameters[parameter].name);
                let message = format!(
                    "no value of {name} has {} as its first name",
                    quoted(spelling)
                );
                self.doubts.push(Warning::at(self.line, message));
            }
        }
        Ok(Predicate::Term(parameter, truth))
    }

    fn like(&mut self, parameter: usize, pattern: &str) -> Result<Predicate, Error> {
        let pattern: Vec<char> = self.model.syntax.fold(pattern).chars().collect();
        let mut truth = Vec::new();
        for value in 0..self.operands[parameter].len() {
            let Operand::Text(text) = &self.operands[parameter][value] else {
                let message = format!("{}, and `LIKE` is for text", self.kind(parameter));
                return Err(Error::at(self.line, message));
            };
            let text: Vec<char> = text.chars().collect();
            self.spend(text.len() * pattern.len() / 16)?;
            truth.push(matches(&pattern, &text));
        }
        Ok(Predicate::Term(parameter, truth))
    }

    fn kind(&self, parameter: usize) -> String {
        let parameter = &self.model.parameters[parameter];
        let kind = if parameter.numbers.is_some() {
            "numbers"
        } else {
            "text"
        };
        format!("{} holds {kind}", quoted(&parameter.name))
    }

    fn spend(&mut self, comparisons: usize) -> Result<(), Error> {
        self.comparisons = self.comparisons.saturating_add(comparisons);
        if self.comparisons > limits::COMPARISONS {
            let message = format!(
                "the constraints compare more than {} values",
                limits::COMPARISONS
            );
            return Err(Error::at(self.line, message));
        }
        Ok(())
    }
}

fn negate(predicate: Predicate) -> Predicate {
    Predicate::Not(Box::new(predicate))
}

/// `*` is any run of characters, and `?` is one.
fn matches(pattern: &[char], text: &[char]) -> bool {
    // Whether the pattern so far matches the first so many characters.
    let mut reached = vec![false; text.len() + 1];
    reached[0] = true;
    for &wanted in pattern {
        if wanted == '*' {
            let first = reached.iter().position(|&is| is).unwrap_or(reached.len());
            reached[first..].fill(true);
            continue;
        }
        for (at, &character) in text.iter().enumerate().rev() {
            reached[at + 1] = reached[at] && (wanted == '?' || wanted == character);
        }
        reached[0] = false;
    }
    reached[text.len()]
}
