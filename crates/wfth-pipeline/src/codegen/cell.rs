//! Editing a grid's cell in place, as one `fill`.

use wfth_model::{Key, Role, Step};

use super::editing::{Edit, Editing};
use super::phrase::{PATIENCE, Phrase, Rest};
use super::timeline::What;
use crate::lines::{Action, ActionKind, Place, Property, Target};

fn grid_of(action: &Action) -> Option<u64> {
    let target = action.target.as_ref()?;
    match &target.owner {
        Some(owner) => (owner.control_type == Role::DataGrid).then_some(owner.element),
        None => target
            .element
            .filter(|_| target.control_type == Some(Role::DataGrid)),
    }
}

fn cell_of(action: &Action) -> Option<(&Target, &Place)> {
    let target = action.target.as_ref()?;
    let place = target
        .locator
        .as_ref()
        .filter(|it| it.row.is_some() && it.column.is_some())?;
    Some((target, place))
}

pub fn read(rest: Rest) -> Option<Phrase> {
    let grid = grid_of(rest.first())?;
    let is_editor = |action: &Action| action.role().is_some_and(Role::holds_value);
    let first_cell = cell_of(rest.first());
    let opens = |action: &&Action| {
        let is_click = matches!(action.kind, ActionKind::Click | ActionKind::DoubleClick)
            && action.input.modifiers.is_empty();
        let is_same_cell =
            first_cell.is_some() && cell_of(action).map(|it| it.1) == first_cell.map(|it| it.1);
        (is_click && is_same_cell && !is_editor(action)) || action.is_key(Key::F2)
    };
    let opening = rest.actions.iter().take_while(opens).count();
    let is_edit = |action: &&Action| {
        grid_of(action) == Some(grid)
            && (action.input.edits() || (is_editor(action) && !action.kind.is_keyboard()))
    };
    let editing = &rest.actions[opening..];
    let editing = &editing[..editing.iter().take_while(is_edit).count()];
    let edits: Vec<_> = editing.iter().map(Edit::of).collect();
    edits.iter().any(|edit| edit.changes_text()).then_some(())?;
    let span = rest.span(opening + editing.len());

    let facts = &rest.timeline.facts;
    let during = facts[facts.partition_point(|it| it.seen.end <= span.start)..].iter();
    let editor = during
        .take_while(|it| it.seen.since < span.end + PATIENCE)
        .find_map(|fact| match fact.what {
            What::Added(it) if it.grid == Some(grid) && it.control_type.holds_value() => {
                Some(it.element)
            }
            _ => None,
        });
    let in_editor = editing.iter().filter(|it| is_editor(it)).find_map(cell_of);
    let editor = in_editor.and_then(|(target, _)| target.element).or(editor);
    // Without an editor, Delete or a letter is a command to the grid.
    let opened = rest.actions[..opening]
        .iter()
        .any(|it| it.kind != ActionKind::Click);
    (editor.is_some() || opened).then_some(())?;

    let clicked =
        first_cell.filter(|_| !is_editor(rest.first()) && !rest.first().kind.is_keyboard());
    let mut place = in_editor.or(first_cell)?.1.clone();
    if let Some((_, cell)) = clicked.filter(|_| opened || matches!(edits[0], Edit::Insert(_))) {
        place.row = cell.row.clone();
    }
    let ending = rest.actions.get(opening + editing.len());
    let ending = ending.filter(|it| it.is_key(Key::ENTER) || it.is_key(Key::ESCAPE) || it.is_tab());
    let count = opening + editing.len() + usize::from(ending.is_some());
    if ending.is_some_and(|it| it.is_key(Key::ESCAPE)) {
        return Some(Phrase::new(count, Step::click(place.locator())));
    }

    let initial = match clicked.filter(|(_, cell)| cell.column == place.column) {
        Some((target, _)) => target.name.as_deref(),
        None => in_editor.and_then(|(target, _)| target.value.as_deref()),
    };
    let values = editor
        .map(|editor| rest.timeline.values(editor))
        .unwrap_or_default();
    let mut committed = Editing {
        span,
        edits,
        initial,
        values,
    }
    .committed();
    // What the cell shows afterwards settles a doubt.
    let stored = rest
        .timeline
        .about(grid)
        .find_map(|(_, fact)| match fact.what {
            What::Changed(it) if it.property == Property::Row && fact.seen.end > span.end => {
                Some(it)
            }
            _ => None,
        });
    let is_stored = stored.and_then(|it| it.to.as_array()).is_some_and(|cells| {
        cells
            .iter()
            .any(|cell| cell.as_str() == committed.value.as_deref())
    });
    if is_stored {
        committed.doubt = None;
    } else if ending.is_none() {
        committed.doubt =
            Some("this cell was left without Enter, and was not seen to keep the text");
    }
    let target = place.locator();
    let phrase = match committed.value {
        Some(value) => Phrase::new(
            count,
            Step::Fill {
                target,
                with: value.into(),
            },
        )
        .doubted(committed.doubt),
        None => Phrase::nothing(count).doubted(Some(format!(
            "{target} was edited here, but no reading shows the text"
        ))),
    };
    Some(phrase.doubted(clicked.and_then(|(target, _)| target.doubt.as_ref())))
}
