//! The sheet of widgets, and where each one is.

use std::path::Path;

use wfth_model::Rect;
use wfth_model::driver::Picture;
use wfth_vision::{crop, load};

pub const SCALES: [i32; 5] = [100, 125, 150, 175, 200];
pub const SAVE: i32 = 0;
pub const SEARCH: i32 = 1;
pub const COPIES: [i32; 2] = [2, 3];
pub const SALES_1234: i32 = 8;
pub const SALES_1284: i32 = 9;
pub const RED: i32 = 12;
pub const WIDGETS: i32 = 16;

/// Away from 0,0, as on a second monitor.
const CORNER: (i32, i32) = (-900, 70);

/// The sheet at so many percent.
pub struct Sheet {
    pub picture: Picture,
    percent: i32,
}

impl Sheet {
    pub fn at(percent: i32) -> Self {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/pictures");
        let mut picture = load(&folder.join(format!("{percent}.png"))).unwrap();
        picture.rect = picture.rect.offset(CORNER.0, CORNER.1);
        Self { picture, percent }
    }

    fn part(&self, widget: i32, [x, y, w, h]: [i32; 4]) -> Picture {
        let [x, y, w, h] =
            [widget % 4 * 120 + x, widget / 4 * 40 + y, w, h].map(|it| it * self.percent / 100);
        crop(
            &self.picture,
            Rect::new(x, y, w, h).offset(CORNER.0, CORNER.1),
        )
        .unwrap()
    }

    /// A widget with its frame.
    pub fn whole(&self, widget: i32) -> Picture {
        self.part(widget, [8, 4, 104, 32])
    }

    /// A widget's caption, with some room around it.
    pub fn caption(&self, widget: i32) -> Picture {
        self.part(
            widget,
            if widget < 8 {
                [20, 9, 80, 22]
            } else {
                [11, 9, 86, 22]
            },
        )
    }

    /// The widgets that the middles of `places` are in.
    pub fn widgets(&self, places: impl IntoIterator<Item = Rect>) -> Vec<i32> {
        let widget =
            |place: Rect| (0..WIDGETS).find(|it| self.whole(*it).rect.contains(place.center()));
        let mut all: Vec<_> = places
            .into_iter()
            .map(|place| widget(place).unwrap_or(-1))
            .collect();
        all.sort_unstable();
        all
    }
}

pub fn painted(w: i32, h: i32, colour: impl Fn(i32, i32) -> [u8; 3]) -> Picture {
    Picture {
        rect: Rect::new(0, 0, w, h),
        rgb: (0..w * h).flat_map(|at| colour(at % w, at / w)).collect(),
    }
}
