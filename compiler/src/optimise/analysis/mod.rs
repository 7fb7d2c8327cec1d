//! What passes find out about a function. Nothing here changes one.

mod effects;
mod flow;
mod regions;
mod usage;

pub use effects::Effect;
pub use flow::Flow;
pub use regions::{Region, Regions, is_ordinary_access, is_table, root_of};
pub use usage::{Usage, Uses};
