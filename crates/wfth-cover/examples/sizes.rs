//! Prints the rows and seconds that each effort takes on well-known models, and checks each table.
//!
//! `cargo run --release -p wfth-cover --example sizes [-- [EFFORT]... [SHAPE]...]`, where the
//! shape `"4^2 3^5 @3"` is two parameters of four values and five of three, at order 3.

use std::error::Error;
use std::time::Instant;

use wfth_cover::{Effort, Model, Options, Order, Syntax, check, generate};

const SHAPES: [&str; 7] = [
    "3^4",
    "3^13",
    "4^15 3^17 2^29",
    "4^1 3^39 2^35",
    "2^100",
    "10^20",
    "2^92 3^92 4^92 5^92 6^92",
];

fn main() -> Result<(), Box<dyn Error>> {
    let (mut shapes, mut efforts): (Vec<_>, Vec<_>) =
        (std::env::args().skip(1)).partition(|argument| argument.contains('^'));
    if shapes.is_empty() {
        shapes = SHAPES.map(String::from).to_vec();
    }
    if efforts.is_empty() {
        efforts = ["low", "normal", "high"].map(String::from).to_vec();
    }
    println!("| Model | {} |", efforts.join(" | "));
    println!("|---|{}", "---|".repeat(efforts.len()));
    for shape in shapes {
        let (sizes, order) = shape.split_once('@').unwrap_or((&shape, "2"));
        let model = model(sizes)?;
        let cells = (efforts.iter()).map(|effort| measure(&model, order.parse()?, effort.parse()?));
        println!(
            "| {shape} | {} |",
            cells.collect::<Result<Vec<_>, _>>()?.join(" | ")
        );
    }
    Ok(())
}

fn model(sizes: &str) -> Result<Model, Box<dyn Error>> {
    let mut lines = Vec::new();
    for part in sizes.split_whitespace() {
        let (values, count) = part.split_once('^').ok_or("a shape is like `4^2 3^5`")?;
        let values: Vec<String> = (0..values.parse()?)
            .map(|value: u32| value.to_string())
            .collect();
        for _ in 0..count.parse()? {
            lines.push(format!("P{}: {}", lines.len(), values.join(", ")));
        }
    }
    Ok(Model::parse(&lines.join("\n"), Syntax::default())?)
}

fn measure(model: &Model, order: Order, effort: Effort) -> Result<String, Box<dyn Error>> {
    let options = Options {
        order,
        effort,
        ..Options::default()
    };
    let start = Instant::now();
    let table = generate(model, &options)?.table;
    let seconds = start.elapsed().as_secs_f64();
    let proof = check(model, order, &table)?;
    if !proof.complete {
        return Err(proof.to_string().into());
    }
    Ok(format!("{} in {seconds:.2} s", table.rows().len()))
}
