//! The passes, in the order in which they first run. Each leaves a valid function, and says
//! whether it changed anything where a later one depends on that.

mod store_initialisers;

mod hoist_returns;

mod unify_returns;

mod pass_by_value;

mod inline;

mod localise;

mod split;

mod promote;

mod simplify;

mod dead_code;

mod merge_blocks;

mod unroll;

mod share_tables;

mod select;

mod legalise;

mod veil_counts;

pub use dead_code::remove_dead_code;
pub use hoist_returns::hoist_returns;
pub use inline::{Callee, inline};
pub use legalise::{first_illegal, legalise};
pub use localise::localise;
pub use merge_blocks::merge_blocks;
pub use pass_by_value::pass_by_value;
pub use promote::promote;
pub use select::convert_ifs;
pub use share_tables::share_tables;
pub use simplify::simplify;
pub use split::split;
pub use store_initialisers::store_initialisers;
pub use unify_returns::unify_returns;
pub use unroll::unroll;
pub use veil_counts::veil_counts;
