//! The SAT solver, with a bound on the work of each question.

use batsat::{
    Callbacks, ClauseKind, Solver, SolverInterface, SolverOpts, Theory, TheoryArg, lbool,
};

pub(crate) use batsat::Lit;

use crate::{Error, limits};

/// A set of clauses that can be asked many questions.
pub(crate) struct Sat(Solver<Patience>);

impl Sat {
    /// The solver's choices are pseudo-random, so that its answers vary but can be repeated.
    pub fn new() -> Self {
        let options = SolverOpts {
            rnd_pol: true,
            random_var_freq: 0.05,
            ..SolverOpts::default()
        };
        Self(Solver::new(options, Patience::default()))
    }

    pub fn fresh(&mut self) -> Lit {
        Lit::new(self.0.new_var_default(), true)
    }

    pub fn add(&mut self, clause: impl IntoIterator<Item = Lit>) {
        self.0.add_clause_reuse(&mut clause.into_iter().collect());
    }

    /// Makes `count` literals of which exactly one is true.
    pub fn choice(&mut self, count: usize) -> Vec<Lit> {
        let options: Vec<Lit> = (0..count).map(|_| self.fresh()).collect();
        self.add(options.iter().copied());
        self.at_most_one(&options);
        options
    }

    pub fn at_most_one(&mut self, literals: &[Lit]) {
        if literals.len() <= 12 {
            for (index, &first) in literals.iter().enumerate() {
                for &second in &literals[..index] {
                    self.add([!first, !second]);
                }
            }
            return;
        }
        let mut seen = literals[0];
        for &literal in &literals[1..] {
            let next = self.fresh();
            self.add([!seen, !literal]);
            self.add([!seen, next]);
            self.add([!literal, next]);
            seen = next;
        }
    }

    pub fn solve(&mut self, assumptions: &[Lit]) -> Result<bool, Error> {
        self.solve_watched(assumptions, &mut Watch::default())
    }

    /// What unit propagation derives from `literal`, or `None` if it can't be true.
    pub fn consequences(&mut self, literal: Lit) -> Result<Option<Vec<Lit>>, Error> {
        let mut watch = Watch::default();
        let possible = self.solve_watched(&[literal], &mut watch)?;
        Ok(possible.then_some(watch.first_level))
    }

    /// After a satisfiable question: whether the solution makes `literal` true.
    pub fn holds(&self, literal: Lit) -> bool {
        self.0.value_lit(literal) == lbool::TRUE
    }

    /// After an unsatisfiable question: whether the refutation used this assumption.
    pub fn blames(&self, assumption: Lit) -> bool {
        let core = self.0.unsat_core();
        core.iter().any(|used| used.var() == assumption.var())
    }

    fn solve_watched(&mut self, assumptions: &[Lit], watch: &mut Watch) -> Result<bool, Error> {
        let answer = self.0.solve_limited_th(watch, assumptions);
        if answer == lbool::UNDEF {
            return Err(Error::TooHard);
        }
        Ok(answer == lbool::TRUE)
    }
}

/// Stops a question after a fixed number of learnt clauses.
#[derive(Default)]
struct Patience(u32);

impl Callbacks for Patience {
    fn on_start(&mut self) {
        self.0 = 0;
    }

    fn on_new_clause(&mut self, _: &[Lit], kind: ClauseKind) {
        self.0 += u32::from(matches!(kind, ClauseKind::Learnt));
    }

    fn stop(&self) -> bool {
        self.0 > limits::CONFLICTS
    }
}

/// A theory that adds nothing, and copies the trail as it stands after the first assumption.
#[derive(Default)]
struct Watch {
    levels: usize,
    first_level: Vec<Lit>,
}

impl Theory for Watch {
    fn partial_check(&mut self, trail: &mut TheoryArg) {
        if self.levels == 1 {
            trail.model().clone_into(&mut self.first_level);
        }
    }

    fn final_check(&mut self, _: &mut TheoryArg) {}

    fn create_level(&mut self) {
        self.levels += 1;
    }

    fn pop_levels(&mut self, count: usize) {
        self.levels -= count;
    }

    fn n_levels(&self) -> usize {
        self.levels
    }

    fn explain_propagation(&mut self, _: Lit) -> &[Lit] {
        &[]
    }
}
