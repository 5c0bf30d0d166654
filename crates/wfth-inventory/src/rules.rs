//! From what was seen to be enabled, to the rule that says when.

use crate::input::Term;

/// The value of each input at one moment, and whether each could be used then. An input that was
/// found later than that is in neither list.
#[derive(Clone, Debug)]
pub struct Trial {
    pub values: Vec<Option<usize>>,
    pub usable: Vec<bool>,
}

impl Trial {
    pub fn can_use(&self, input: usize) -> bool {
        self.usable.get(input) == Some(&true)
    }

    /// The inputs that could be used in only one of the two.
    pub fn differences(&self, other: &Self) -> Vec<usize> {
        let all = 0..self.usable.len().max(other.usable.len());
        all.filter(|at| self.can_use(*at) != other.can_use(*at))
            .collect()
    }

    /// The one input in which it differs from `other`.
    fn only_difference(&self, other: &Self) -> Option<usize> {
        let mut differing = self
            .values
            .iter()
            .zip(&other.values)
            .enumerate()
            .filter(|(_, (a, b))| a != b);
        differing
            .next()
            .filter(|_| differing.next().is_none())
            .map(|(at, _)| at)
    }

    fn satisfies(&self, term: &Term) -> bool {
        term.iter().all(|(input, values)| {
            self.values
                .get(*input)
                .copied()
                .flatten()
                .is_some_and(|it| values.contains(&it))
        })
    }
}

/// Short terms, one of which holds in exactly the trials where `input` could be used.
pub fn enabled_when(input: usize, trials: &[Trial]) -> Vec<Term> {
    let (on, off): (Vec<&Trial>, Vec<&Trial>) =
        trials.iter().partition(|trial| trial.can_use(input));
    let is_sound = |term: &Term| !off.iter().any(|trial| trial.satisfies(term));
    let switches: Vec<_> = on
        .iter()
        .flat_map(|a| off.iter().filter_map(|b| a.only_difference(b)))
        .collect();

    let mut terms: Vec<Term> = Vec::new();
    for trial in &on {
        if terms.iter().any(|term| trial.satisfies(term)) {
            continue;
        }
        let others = trial
            .values
            .iter()
            .enumerate()
            .filter(|(other, _)| *other != input);
        let mut term: Term = others
            .filter_map(|(other, value)| Some((other, vec![(*value)?])))
            .collect();
        // Inputs that were never seen to switch it go first, so that none stays by coincidence.
        let mut order: Vec<_> = term.iter().map(|(other, _)| *other).collect();
        order.sort_by_key(|other| switches.contains(other));
        for other in order {
            let shorter: Term = term
                .iter()
                .filter(|(it, _)| *it != other)
                .cloned()
                .collect();
            if is_sound(&shorter) {
                term = shorter;
            }
        }
        // The same values gave both results, so something else decides: the input is left out.
        if is_sound(&term) {
            terms.push(widened(term, &on, is_sound));
        }
    }
    terms
}

/// `term` with the other values that were seen to do as well.
fn widened(mut term: Term, on: &[&Trial], is_sound: impl Fn(&Term) -> bool) -> Term {
    for at in 0..term.len() {
        for trial in on {
            let mut wider = term.clone();
            wider[at]
                .1
                .extend(trial.values.get(term[at].0).copied().flatten());
            if !trial.satisfies(&term) && trial.satisfies(&wider) && is_sound(&wider) {
                wider[at].1.sort_unstable();
                term = wider;
            }
        }
    }
    term
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Every combination of three inputs of three values, and a fourth that `rule` enables.
    fn found(rule: impl Fn([usize; 3]) -> bool) -> Vec<Term> {
        let all = (0..27).map(|n| [n % 3, n / 3 % 3, n / 9]);
        let trials: Vec<_> = all
            .map(|it| Trial {
                values: it.map(Some).into(),
                usable: vec![true, true, true, rule(it)],
            })
            .collect();
        enabled_when(3, &trials)
    }

    #[test]
    fn conjunctions_alternatives_and_sets_of_values_are_found() {
        assert_eq!(found(|_| true), [vec![]]);
        assert_eq!(found(|_| false), Vec::<Term>::new());
        assert_eq!(found(|[a, ..]| a != 1), [vec![(0, vec![0, 2])]]);
        assert_eq!(
            found(|[a, _, c]| a == 1 && c == 2),
            [vec![(0, vec![1]), (2, vec![2])]]
        );
        assert_eq!(
            found(|[a, b, _]| a == 1 || b == 2),
            [vec![(0, vec![1])], vec![(1, vec![2])]]
        );
    }
}
