//! Page objects, in no particular language.

use wfth_model::Locator;

/// The pages of a test, in the order in which it first uses them.
#[derive(Default)]
pub(super) struct Pages(pub Vec<Page>);

/// The elements that a test uses in one scope.
pub(super) struct Page {
    /// The index of its app.
    pub app: usize,
    /// Absent for the elements that may be in any of the app's windows.
    pub scope: Option<Locator>,
    pub members: Vec<Locator>,
}

impl Pages {
    /// The index of the page for `scope`, if there is one yet.
    pub fn find(&self, app: usize, scope: Option<&Locator>) -> Option<usize> {
        self.0
            .iter()
            .position(|page| page.app == app && page.scope.as_ref() == scope)
    }

    /// The indices of the page for `scope` and of `member` in it, adding either that is new.
    pub fn place(&mut self, app: usize, scope: Option<Locator>, member: Locator) -> (usize, usize) {
        let page = self.find(app, scope.as_ref()).unwrap_or_else(|| {
            self.0.push(Page {
                app,
                scope,
                members: Vec::new(),
            });
            self.0.len() - 1
        });
        let members = &mut self.0[page].members;
        let known = members.iter().position(|it| *it == member);
        if known.is_none() {
            members.push(member);
        }
        (page, known.unwrap_or(members.len() - 1))
    }
}
