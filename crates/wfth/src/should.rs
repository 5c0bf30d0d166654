//! Assertions that wait.

use std::path::PathBuf;

use wfth_model::{Check, Step};

use crate::{Element, Result};

/// Assertions about an element. Each waits until it holds, and fails at the timeout with what it saw.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Should<'a>(pub(crate) &'a Element);

macro_rules! assertions {
    ($($(#[$doc:meta])* $name:ident($($value:ident: $type:ty)?) => $check:expr;)*) => {
        impl Should<'_> {
            $($(#[$doc])*
            #[track_caller]
            pub fn $name(self $(, $value: $type)?) -> Result<()> {
                self.0.run(|target| Step::Expect { target, checks: vec![$check] })
            })*
        }
    };
}

assertions! {
    /// This is its whole text, with white space folded.
    have_text(text: impl Into<String>) => Check::Text(text.into());
    /// This is a part of its text, or of one of a grid's cells.
    contain_text(text: impl Into<String>) => Check::Contains(text.into());
    /// This regular expression is found in its text, or in one of a grid's cells.
    match_text(pattern: impl Into<String>) => Check::Matches(pattern.into());
    /// It is there, even if hidden.
    exist() => Check::Exists(true);
    /// It is not there, though its scope is.
    not_exist() => Check::Exists(false);
    /// It can be used.
    be_enabled() => Check::Enabled(true);
    /// It is shown, but can't be used.
    be_disabled() => Check::Enabled(false);
    /// It is shown.
    be_visible() => Check::Visible(true);
    /// It is hidden, or not there.
    be_hidden() => Check::Visible(false);
    /// It is ticked.
    be_checked() => Check::Checked(true);
    /// It is not ticked.
    be_unchecked() => Check::Checked(false);
    /// This item, tab or row is selected.
    be_selected() => Check::Selected(true);
    /// This item, tab or row is not selected.
    be_unselected() => Check::Selected(false);
    /// This grid or list has so many rows, in view or not.
    have_rows(count: usize) => Check::Rows(count);
    /// These are the texts of this row or column, or of this list's items, in order.
    have_values(values: impl IntoIterator<Item = impl Into<String>>) => Check::Values(values.into_iter().map(Into::into).collect());
}

impl Should<'_> {
    /// It looks like the stored picture `baseline`, outside the elements of `masks`.
    #[track_caller]
    pub fn look_like(self, baseline: impl Into<PathBuf>, masks: &[Element]) -> Result<()> {
        let mask = masks
            .iter()
            .map(|mask| mask.locator().keys())
            .collect::<Result<_>>()?;
        let baseline = Some(baseline.into());
        self.0.run(|target| Step::Screenshot {
            target: Some(target),
            baseline,
            mask,
            tolerance: 0.0,
        })
    }
}
