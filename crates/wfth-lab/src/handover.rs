//! Paths that the host hands to a Windows program under Wine, which cannot install anything.

use std::{env, path::PathBuf};

/// The name of an environment variable that holds a path.
pub(crate) struct Variable(pub &'static str);

pub(crate) const WORKSPACE: Variable = Variable("WFTH_LAB_WORKSPACE");
pub(crate) const WINFORMS: Variable = Variable("WFTH_LAB_WINFORMS");
pub(crate) const PYTHON: Variable = Variable("WFTH_LAB_PYTHON");
pub(crate) const WFTH: Variable = Variable("WFTH_LAB_WFTH");

impl Variable {
    /// The path, if this is a Windows program that was handed one.
    pub fn get(&self) -> Option<PathBuf> {
        let path = env::var_os(self.0).filter(|_| cfg!(windows))?;
        Some(path.into())
    }
}
