//! What the tests of several crates share.

mod keys;
mod needs;

pub use keys::json_keys;
pub use needs::{has_tools, shared_data};
