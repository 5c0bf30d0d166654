//! Finds a template in a picture, so many times over, and prints each match.
//!
//! Usage: `find PICTURE TEMPLATE [ROUNDS]`

use std::error::Error;
use std::path::Path;

use wfth_vision::{Template, load};

fn main() -> Result<(), Box<dyn Error>> {
    let args: Vec<_> = std::env::args().skip(1).collect();
    let [picture, template, rest @ ..] = &args[..] else {
        return Err("usage: find PICTURE TEMPLATE [ROUNDS]".into());
    };
    let rounds: usize = rest.first().map_or(Ok(1), |it| it.parse())?;
    let (picture, template) = (load(Path::new(picture))?, load(Path::new(template))?);
    let mut found = Vec::new();
    for _ in 0..rounds {
        found = Template::new(template.clone())?.find(&picture);
    }
    for it in found {
        println!(
            "{} {} {:.3} {:.2}",
            it.rect.x, it.rect.y, it.score, it.scale
        );
    }
    Ok(())
}
