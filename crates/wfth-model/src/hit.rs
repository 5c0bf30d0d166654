//! Which node is at a point of the screen.

use std::cmp::Reverse;

use crate::{NodeId, Point, Role, Tree};

impl Tree<'_> {
    /// The most specific node shown at `point`, in the frontmost window there. The text, icon or
    /// other part of a control counts as that control.
    pub fn at(&self, point: Point) -> Option<NodeId> {
        let window = self
            .windows()
            .into_iter()
            .find(|id| self[*id].rect.is_none_or(|rect| rect.contains(point)));
        self.hit(window, point)
    }

    /// Like [`at`](Self::at), in `window` whatever is in front of it.
    pub fn at_in(&self, window: NodeId, point: Point) -> Option<NodeId> {
        self.hit(Some(window), point)
    }

    fn hit(&self, window: Option<NodeId>, point: Point) -> Option<NodeId> {
        let covers = |id: NodeId| self[id].rect.is_some_and(|rect| rect.contains(point));
        // A node scrolled past the edge of its viewport still has a rectangle out there.
        let is_clipped = |id: NodeId| {
            self.containers(id).any(|above| {
                let clips = matches!(
                    self[above].control_type,
                    Role::DataGrid | Role::List | Role::Pane | Role::Tree
                );
                clips && self[above].rect.is_some_and(|rect| !rect.is_empty()) && !covers(above)
            })
        };
        let mut under: Vec<_> = self
            .ids()
            .filter(|id| covers(*id) && window.is_none_or(|it| self.window(*id) == it))
            .filter(|id| !self.is_hidden(*id) && !self[*id].offscreen && !is_clipped(*id))
            .collect();
        // A control is in front of what holds it, also where it is the larger of the two.
        let controls = under
            .iter()
            .filter(|id| self[**id].control_type.is_operable());
        let holders: Vec<_> = controls.flat_map(|id| self.containers(*id)).collect();
        under.retain(|id| !holders.contains(id));
        let size = |id: &NodeId| (self[*id].rect.map(|rect| rect.area()), Reverse(*id));
        let hit = under.into_iter().min_by_key(size)?;
        if self[hit].control_type.is_operable() {
            return Some(hit);
        }
        let control = self.containers(hit).find(|above| {
            let role = self[*above].control_type;
            role.is_operable() && !role.is_container() && covers(*above)
        });
        Some(control.unwrap_or(hit))
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::node;
    use crate::{Node, Point, Rect, Role, Tree};

    fn placed(role: Role, name: &str, rect: Rect, children: Vec<Node>) -> Node {
        Node {
            rect: Some(rect),
            ..node(role, "", name, children)
        }
    }

    #[test]
    fn a_dialog_hides_the_smaller_control_behind_it() {
        let label = placed(Role::Text, "label", Rect::new(12, 12, 5, 5), vec![]);
        let button = placed(
            Role::Button,
            "button",
            Rect::new(10, 10, 60, 10),
            vec![label],
        );
        let dialog = placed(Role::Window, "dialog", Rect::new(50, 0, 200, 200), vec![]);
        let root = placed(
            Role::Window,
            "main",
            Rect::new(0, 0, 100, 100),
            vec![button, dialog],
        );
        let tree = Tree::new(&root);
        let name = |x, y| tree.at(Point::new(x, y)).map(|id| tree[id].name.as_str());
        assert_eq!(name(13, 13), Some("button"));
        assert_eq!(name(55, 13), Some("dialog"));
        assert_eq!(name(5, 50), Some("main"));
        assert_eq!(name(500, 500), None);
    }

    #[test]
    fn a_link_that_overflows_its_list_item_is_hit() {
        let link = placed(Role::Hyperlink, "link", Rect::new(0, 0, 50, 30), vec![]);
        let item = placed(Role::ListItem, "item", Rect::new(0, 5, 50, 20), vec![link]);
        let root = placed(Role::Window, "", Rect::new(0, 0, 100, 100), vec![item]);
        let tree = Tree::new(&root);
        assert_eq!(tree[tree.at(Point::new(9, 9)).unwrap()].name, "link");
    }
}
