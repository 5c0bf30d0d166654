//! The customer search as a test with page objects.

use wfth::{By, Element, ErrorKind, Locator, Page, Result, Scope};

use crate::support::{BRIEFLY, Sample, assert_has, report};

on_every_sample!(
    searching_finds_one_customer,
    the_same_test_fails_on_a_wrong_count
);

struct MainPage(Scope);

impl Page for MainPage {
    fn window() -> Locator {
        By::name("顧客管理")
    }

    fn new(scope: Scope) -> Self {
        Self(scope)
    }
}

impl MainPage {
    fn search_button(&self) -> Element {
        self.0.find(By::role("Button").name("検索"))
    }
}

struct SearchPage(Scope);

impl Page for SearchPage {
    fn window() -> Locator {
        By::name("顧客検索")
    }

    fn new(scope: Scope) -> Self {
        Self(scope)
    }
}

impl SearchPage {
    fn condition(&self) -> Element {
        self.0.find(By::id("txtSearchCondition"))
    }

    fn submit(&self) -> Element {
        self.0.find(By::role("Button").name("検索"))
    }

    fn count(&self) -> Element {
        self.0.find(By::id("lblCount"))
    }

    fn results(&self) -> Element {
        self.0.find(By::role("grid"))
    }
}

fn search(app: &wfth::App) -> Result<SearchPage> {
    app.page::<MainPage>()?.search_button().click()?;
    let search = app.page::<SearchPage>()?;
    search.condition().fill("田中")?;
    search.submit().click()?;
    search.results().should().have_rows(1)?;
    Ok(search)
}

fn searching_finds_one_customer(sample: Sample) -> Result<()> {
    let app = sample.start(&[])?;
    let search = search(&app)?;
    search.count().should().have_text("1件")?;
    search.count().should().match_text(r"^\d件$")?;
    search.results().should().contain_text("田中太郎")
}

fn the_same_test_fails_on_a_wrong_count(sample: Sample) -> Result<()> {
    let app = sample.start(&["--fault", "wrong-count"])?;
    let wrong = report(
        search(&app)?
            .count()
            .timeout(BRIEFLY)
            .should()
            .have_text("1件"),
        ErrorKind::Expectation,
    );
    assert_has(
        &wrong,
        &["expected:     text: \"1件\"", "actual:       text: \"2件\""],
    );
    Ok(())
}
