//! PICT's own test models, where a copy lies beside the checkout.

use std::fs;
use std::path::{Path, PathBuf};

use wfth_cover::{Error, Model, Syntax, check, generate};

use crate::support::quick;

/// Refused by PICT only because it does not see a constraint in a line that begins with a function.
const ACCEPTED: [&str; 1] = ["func/func029.txt"];

fn folder() -> Option<PathBuf> {
    let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2)?;
    Some(checkout.parent()?.join("shared/pict-models")).filter(|folder| folder.is_dir())
}

#[test]
fn each_of_picts_models_is_covered_in_no_more_rows_or_refused_with_its_line() {
    let Some(folder) = folder() else {
        eprintln!("skipped: PICT's models are not beside the checkout");
        return;
    };
    let expected = fs::read_to_string(folder.join("expected.tsv")).unwrap();
    let mut faults = Vec::new();
    let (mut ours, mut theirs) = (0, 0);
    for line in expected.lines().skip(1) {
        let fields: Vec<&str> = line.split('\t').collect();
        let (name, accepted) = (
            fields[0],
            fields[1] == "ok" || ACCEPTED.contains(&fields[0]),
        );
        let options = quick(2);
        let outcome = Model::read(&folder.join(name), Syntax::default())
            .and_then(|model| check(&model, options.order, &generate(&model, &options)?.table));
        let most = fields.get(2).and_then(|rows| rows.parse::<usize>().ok());
        match outcome {
            Ok(proof)
                if accepted && proof.complete && most.is_none_or(|most| proof.rows <= most) =>
            {
                ours += most.map_or(0, |_| proof.rows);
                theirs += most.unwrap_or(0);
            }
            Err(Error::Line { .. } | Error::Contradiction { .. }) if !accepted => {}
            Ok(proof) => faults.push(format!("{line}: {proof}")),
            Err(error) => faults.push(format!("{line}: {error}")),
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(ours < theirs);
    eprintln!("{ours} rows in all, against PICT's {theirs}");
}
