//! The players that a page offers, by names that a person can choose from.

use serde_json::{Value, json};

/// The keys `players`, with the default first, and `levels`, from names and player strings in the order of a menu.
pub fn describe_players(default: &str, levels: &[(&str, &str)]) -> Value {
    let others = levels.iter().map(|level| level.1).filter(|&player| player != default);
    let levels = levels.iter().map(|(name, player)| json!({ "name": name, "player": player }));
    json!({ "players": Vec::from_iter([default].into_iter().chain(others)), "levels": Vec::from_iter(levels) })
}
