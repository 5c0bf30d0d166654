//! Finds a template in a picture, and prints the median time in milliseconds and each match.
//!
//! Usage: `find PICTURE TEMPLATE [ROUNDS]`

use std::error::Error;
use std::path::Path;
use std::time::Instant;

use wfth_vision::{Template, load};

fn main() -> Result<(), Box<dyn Error>> {
    let args: Vec<_> = std::env::args().skip(1).collect();
    let [picture, template, rest @ ..] = &args[..] else {
        return Err("usage: find PICTURE TEMPLATE [ROUNDS]".into());
    };
    let rounds: usize = rest.first().map_or(Ok(1), |it| it.parse())?;
    let (picture, template) = (load(Path::new(picture))?, load(Path::new(template))?);
    let (mut times, mut found) = (Vec::new(), Vec::new());
    for _ in 0..rounds.max(1) {
        let start = Instant::now();
        found = Template::new(template.clone())?.find(&picture);
        times.push(start.elapsed());
    }
    times.sort();
    println!("{:.2}", times[times.len() / 2].as_secs_f64() * 1000.0);
    for it in found {
        println!(
            "{} {} {:.3} {:.2}",
            it.rect.x, it.rect.y, it.score, it.scale
        );
    }
    Ok(())
}
