//! What the placing of controls tells: their reading order, and which label is whose.

use wfth_model::Rect;

/// The indices of `rects` line by line, and from left to right in each line.
pub fn reading_order(rects: &[Rect]) -> Vec<usize> {
    let mut order: Vec<_> = (0..rects.len()).collect();
    order.sort_by_key(|it| rects[*it].y);
    let mut rest = order.as_mut_slice();
    while let Some(first) = rest.first() {
        let mut middle = rects[*first].center().y;
        let in_line = rest[1..].iter().take_while(|it| {
            let is_in = rects[**it].y < middle;
            middle = middle.min(rects[**it].center().y);
            is_in
        });
        let length = 1 + in_line.count();
        let (line, later) = rest.split_at_mut(length);
        line.sort_by_key(|it| rects[*it].x);
        rest = later;
    }
    order
}

/// Which of a field's neighbours labels it: the nearest on its left, or else the one just above,
/// if that is a label. Each neighbour comes with whether it is one.
pub fn label_for(field: Rect, neighbours: &[(Rect, bool)]) -> Option<usize> {
    let apart = || {
        neighbours
            .iter()
            .enumerate()
            .filter(|(_, it)| !it.0.contains(field.center()))
    };
    let left = apart()
        .filter(|(_, (it, _))| it.center().x < field.x)
        .filter(|(_, (it, _))| it.y < field.y + field.h.min(2 * it.h) && it.bottom() > field.y)
        .filter(|(_, (it, _))| (field.y..field.bottom()).contains(&it.center().y) || it.h > field.h)
        .max_by_key(|(_, (it, _))| it.x);
    let above = apart()
        .filter(|(_, (it, _))| it.center().y < field.y && field.y - it.bottom() < it.h)
        .filter(|(_, (it, _))| (it.x - field.x).abs() <= it.h)
        .max_by_key(|(_, (it, _))| it.y);
    [left, above]
        .into_iter()
        .flatten()
        .find(|(_, it)| it.1)
        .map(|it| it.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_set_a_little_lower_is_still_read_before_its_field() {
        let rects =
            [(100, 40), (10, 43), (100, 10), (10, 13)].map(|(x, y)| Rect::new(x, y, 80, 20));
        assert_eq!(reading_order(&rects), [3, 2, 1, 0]);
    }

    #[test]
    fn a_field_takes_the_label_beside_or_above_it_but_none_beyond_another_control() {
        let at = |x, y, is_label| (Rect::new(x, y, 80, 20), is_label);
        let field = Rect::new(200, 100, 80, 20);
        assert_eq!(
            label_for(field, &[at(200, 78, true), at(110, 102, true)]),
            Some(1)
        );
        assert_eq!(
            label_for(field, &[at(200, 78, true), at(110, 100, false)]),
            Some(0)
        );
        assert_eq!(
            label_for(field, &[at(10, 100, true), at(110, 100, false)]),
            None
        );
        assert_eq!(
            label_for(field, &[at(200, 20, true), at(290, 100, true)]),
            None
        );
    }
}
