//! The source called `msaa`: window messages for the standard controls, and MSAA for the rest.

mod control;
mod data_grid_view;
mod echo;
mod items;
mod layout;
mod list_view;
mod menu;
mod parts;
mod read;
mod remote;
mod scale;
mod state;
mod strip_names;
mod tree_view;

pub use control::{Control, Kind, once};
pub use data_grid_view::DataGridView;
pub use echo::echo;
pub use items::{combo_has_text, item, reveal as reveal_item};
pub use list_view::ListView;
pub use menu::{menu_bar, menu_entry};
pub use parts::{part, resolve as resolve_part};
pub use read::{Identity, describe, inner_windows, items_of, outer_control, read, sort_windows};
pub use state::{bounds, date, is_password, set_date, text_box_in};
pub use strip_names::{Heaps, name_items};
pub use tree_view::TreeView;
