//! The web sample: routing, its grid, and its login.

use wfth_model::Rows;

use crate::app::{App, soon};
use crate::site;

#[test]
fn a_slow_search_has_shown_its_results_once_the_page_has_settled() {
    let (_server, url) = site::sample(&["--fault", "slow-search"]);
    let mut app = App::open(&url);
    assert_eq!(app.text("#lblStatus"), "全8件");
    app.click("#tsbSearch");
    assert!(app.find("顧客検索").text().is_some() && app.find("#SearchForm").modal);
    app.fill("#txtSearchCondition", "田中\n");
    assert_eq!(app.text("#lblCount"), "1件");
    let grid = app.find("#dgvResults").handle;
    let grid = app.0.grid(grid, &Rows::Shown, soon()).unwrap();
    assert_eq!(
        (grid.total, grid.rows[0].cells[1].text.as_str()),
        (1, "田中太郎")
    );
}
