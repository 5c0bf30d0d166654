//! Pictures of the pages' viewports.

use std::time::Duration;

use data_encoding::BASE64;
use image::{ImageFormat, RgbImage, imageops};
use serde_json::json;
use wfth_model::driver::{Camera, Error, Picture, Result};
use wfth_model::{Deadline, Rect};

use crate::browser::Browser;
use crate::events::text;

/// A page that a message box has stopped gives its picture at once, or not at all.
const STOPPED_PATIENCE: Duration = Duration::from_secs(1);

impl Camera for Browser {
    fn shoot(&mut self, deadline: Deadline) -> Result<Picture> {
        self.check()?;
        let state = self.state();
        let layout = state.layout();
        let pages: Vec<_> = layout
            .map(|(page, rect)| (page.session.clone(), rect))
            .collect();
        let deadline = match state.dialog {
            Some(_) => deadline.at_most(STOPPED_PATIENCE),
            None => deadline,
        };
        drop(state);
        let rect = pages.iter().map(|it| it.1).reduce(Rect::union);
        let rect = rect.filter(|it| !it.is_empty()).ok_or(Error::Stale)?;
        let mut whole = RgbImage::new(rect.w.unsigned_abs(), rect.h.unsigned_abs());
        for (session, place) in pages {
            let shot = self.shoot_page(&session, deadline)?;
            imageops::replace(&mut whole, &shot, place.x.into(), place.y.into());
        }
        Ok(Picture {
            rect,
            rgb: whole.into_raw(),
        })
    }
}

impl Browser {
    fn shoot_page(&self, session: &str, deadline: Deadline) -> Result<RgbImage> {
        let options = json!({ "format": "png", "optimizeForSpeed": true });
        let reply = self.try_call(session, "Page.captureScreenshot", options, deadline)?;
        // The browser refuses while one document replaces another.
        let reply = reply.map_err(|_| Error::Stale)?;
        let png = BASE64
            .decode(text(&reply["data"]).as_bytes())
            .unwrap_or_default();
        let image = image::load_from_memory_with_format(&png, ImageFormat::Png);
        image
            .map(|it| it.into_rgb8())
            .map_err(|error| Error::Failed(format!("the browser's picture can't be read: {error}")))
    }
}
