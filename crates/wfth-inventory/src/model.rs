//! The inventory as a model for `wfth cover`.

use wfth_cover::{Choice, Condition, ModelWriter};

use crate::input::{Input, Inventory, NOT_APPLICABLE, Term};

impl Inventory {
    /// The text of the model.
    pub fn model(&self) -> Result<String, wfth_cover::Error> {
        let mut model = ModelWriter::default();
        let mut page = None;
        for input in self.parameters() {
            if page.replace(&input.page) != Some(&input.page) && !input.page.is_empty() {
                model.comment(
                    &input
                        .page
                        .iter()
                        .map(|(_, tab)| tab.as_str())
                        .collect::<Vec<_>>()
                        .join(" > "),
                );
            }
            let labels = input.offered().map(|value| value.label.as_str());
            let labels = labels.chain(input.is_conditional().then_some(NOT_APPLICABLE));
            model.parameter(
                &input.name,
                &labels
                    .map(|label| Choice::Valid(label.into()))
                    .collect::<Vec<_>>(),
            )?;
        }
        for input in self.parameters().filter(|input| input.is_conditional()) {
            let terms = input
                .enabled_when
                .iter()
                .map(|term| self.condition(term))
                .collect();
            let is_off = Condition::In(input.name.clone(), vec![NOT_APPLICABLE.into()]);
            model.rule(
                &joined(terms, Condition::Any),
                &Condition::Not(Box::new(is_off.clone())),
                Some(&is_off),
            )?;
        }
        Ok(model.to_string())
    }

    /// How many inputs the model has.
    pub fn parameter_count(&self) -> usize {
        self.parameters().count()
    }

    pub(crate) fn parameters(&self) -> impl Iterator<Item = &Input> {
        self.inputs.iter().filter(|input| input.is_parameter())
    }

    /// Puts each rule into words, after dropping those that rest on an input the model lacks.
    pub(crate) fn describe_conditions(&mut self) {
        for _ in 0..self.inputs.len() {
            let in_model: Vec<_> = self.inputs.iter().map(Input::is_parameter).collect();
            for input in &mut self.inputs {
                input
                    .enabled_when
                    .retain(|term| term.iter().all(|(other, _)| in_model[*other]));
            }
        }
        for at in 0..self.inputs.len() {
            let test = |(other, values): &(usize, Vec<usize>)| {
                let other = &self.inputs[*other];
                let labels: Vec<_> = values
                    .iter()
                    .map(|value| other.values[*value].label.as_str())
                    .collect();
                format!("{} = {}", other.name, labels.join(" | "))
            };
            let terms = self.inputs[at]
                .enabled_when
                .iter()
                .map(|term| term.iter().map(test).collect::<Vec<_>>().join(" and "));
            let words = terms
                .reduce(|a, b| format!("{a}; or {b}"))
                .unwrap_or_else(|| "never".into());
            self.inputs[at].condition = self.inputs[at].is_conditional().then_some(words);
        }
    }

    fn condition(&self, term: &Term) -> Condition {
        let test = |(other, values): &(usize, Vec<usize>)| {
            let other = &self.inputs[*other];
            let labels = values
                .iter()
                .map(|value| other.values[*value].label.clone());
            // A row leaves a disabled input at its original value.
            let rests_there =
                other.is_conditional() && other.original.is_some_and(|it| values.contains(&it));
            Condition::In(
                other.name.clone(),
                labels
                    .chain(rests_there.then(|| NOT_APPLICABLE.into()))
                    .collect(),
            )
        };
        joined(term.iter().map(test).collect(), Condition::All)
    }
}

fn joined(mut parts: Vec<Condition>, join: fn(Vec<Condition>) -> Condition) -> Condition {
    if parts.len() == 1 {
        parts.remove(0)
    } else {
        join(parts)
    }
}
