//! The inventory as a flow that applies one row of its model.

use std::fmt::Write;

use wfth_model::{Locator, Step, yaml};

use crate::input::{Input, Inventory, Kind, NOT_APPLICABLE, Page};

impl Inventory {
    /// The text of the flow. `app` is the value of its `app` key, and `opening` leads to the window.
    pub fn flow(&self, app: &str, opening: &[Step]) -> String {
        let mut flow = format!("version: 1\nname: Apply a row of settings\napp: {app}\nparams:\n");
        for (input, value) in self.parameters().zip(self.defaults()) {
            _ = writeln!(flow, "  {}: {}", input.name, yaml::value(value));
        }
        flow += "steps:\n";
        let mut steps: Vec<_> = opening.iter().map(Step::to_string).collect();
        let mut shown = &Page::new();
        for input in self.in_order() {
            let shared = shown
                .iter()
                .zip(&input.page)
                .take_while(|(a, b)| a == b)
                .count();
            let select = |(strip, tab): &(Locator, String)| Step::Select {
                target: strip.clone(),
                option: vec![tab.clone()],
            };
            steps.extend(
                input.page[shared..]
                    .iter()
                    .map(|tab| select(tab).to_string()),
            );
            shown = &input.page;
            steps.extend(steps_for(input));
        }
        steps
            .iter()
            .for_each(|step| _ = writeln!(flow, "  - {step}"));
        flow + "  # Add the step that saves, and what to expect then. Until then the flow proves nothing.\n"
    }

    /// The row that leaves the app as it starts.
    fn defaults(&self) -> impl Iterator<Item = &str> {
        let holds = |(other, values): &(usize, Vec<usize>)| {
            self.inputs[*other]
                .original
                .is_some_and(|it| values.contains(&it))
        };
        self.parameters().map(move |input| {
            match input.enabled_when.iter().any(|term| term.iter().all(holds)) {
                true => input.values[input.original.unwrap_or(0)].label.as_str(),
                false => NOT_APPLICABLE,
            }
        })
    }

    /// The parameters as they are read, but each after those that enable it.
    fn in_order(&self) -> Vec<&Input> {
        let mut waiting: Vec<_> = (0..self.inputs.len())
            .filter(|at| self.inputs[*at].is_parameter())
            .collect();
        let mut order = Vec::new();
        while !waiting.is_empty() {
            let is_ready = |at: &usize| {
                self.inputs[*at]
                    .enabled_when
                    .iter()
                    .flatten()
                    .all(|(other, _)| !waiting.contains(other))
            };
            // Inputs that disable each other can go in any order.
            let next = waiting.iter().position(is_ready).unwrap_or(0);
            order.push(&self.inputs[waiting.remove(next)]);
        }
        order
    }
}

/// One step that takes the parameter as its value where the labels are the values, and else a step
/// for each value.
fn steps_for(input: &Input) -> Vec<String> {
    let parameter = format!("${{{}}}", input.name);
    let when = |condition: String| {
        format!(
            "\n    when: {}",
            yaml::quoted(&format!("{parameter} {condition}"))
        )
    };
    let is_literal = input.offered().all(|value| match &value.step {
        Step::Select { option, .. } => *option == [value.label.clone()],
        Step::Fill { with, .. } => with.expose() == value.label,
        _ => input.kind == Kind::Check,
    });
    if !is_literal {
        return input
            .offered()
            .map(|value| format!("{}{}", value.step, when(format!("== {}", value.label))))
            .collect();
    }
    let (step, key) = match input.kind {
        Kind::Check => ("check", "to"),
        Kind::Choice => ("select", "option"),
        _ => ("fill", "with"),
    };
    let fields = [
        input.locator.fields(),
        vec![(key, yaml::quoted(&parameter))],
    ]
    .concat();
    let condition = if input.is_conditional() {
        when(format!("!= {NOT_APPLICABLE}"))
    } else {
        String::new()
    };
    vec![format!("{step}: {}{condition}", yaml::map(&fields))]
}
