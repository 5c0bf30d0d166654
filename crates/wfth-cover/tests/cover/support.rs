use std::collections::BTreeMap;

use wfth_cover::{Effort, Generated, Model, Options, Order, Syntax, check, generate};

pub fn model(text: &str) -> Model {
    Model::parse(text, Syntax::default()).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

pub fn quick(order: usize) -> Options {
    Options {
        order: Order::Of(order),
        effort: Effort::Low,
        ..Options::default()
    }
}

/// Generates, and fails unless the checker finds the table complete.
pub fn proven(model: &Model, options: &Options) -> Generated {
    let generated = generate(model, options).unwrap();
    let proof = check(model, options.order, &generated.table).unwrap();
    assert!(proof.complete, "{proof}");
    generated
}

pub fn settings(text: &str, order: usize) -> Vec<BTreeMap<String, String>> {
    let model = model(text);
    model.settings(&proven(&model, &quick(order)).table)
}

/// The text of a model with so many parameters, `P0` and on, of so many values.
pub fn shaped(shape: &[(usize, usize)]) -> String {
    let sizes = (shape.iter()).flat_map(|&(values, count)| std::iter::repeat_n(values, count));
    let line = |(index, values): (usize, usize)| {
        let values: Vec<String> = (0..values).map(|value| value.to_string()).collect();
        format!("P{index}: {}\n", values.join(", "))
    };
    sizes.enumerate().map(line).collect()
}

/// Why the model can't be read or covered.
pub fn refusal(text: &str) -> String {
    let outcome =
        Model::parse(text, Syntax::default()).and_then(|model| generate(&model, &quick(2)));
    outcome.expect_err(text).to_string()
}
