//! The keys of JSON answers, for snapshots.

use serde_json::Value;
use std::collections::BTreeSet;

/// Objects whose own keys are data, such as tiles or points.
const TABLES: [&str; 7] = ["reached", "reached_interval", "paths", "stones", "forbidden", "policy", "pieces"];

/// Every key at any depth, sorted, a line each.
pub fn json_keys(answers: impl IntoIterator<Item = Value>) -> String {
    let mut lines = BTreeSet::new();
    answers.into_iter().for_each(|answer| collect(&answer, "  ", &mut lines));
    lines.into_iter().collect()
}

fn collect(value: &Value, path: &str, lines: &mut BTreeSet<String>) {
    value.as_array().into_iter().flatten().for_each(|item| collect(item, path, lines));
    for (key, inner) in value.as_object().into_iter().flatten() {
        lines.insert(format!("{path}{key}\n"));
        if inner.is_array() || !TABLES.contains(&key.as_str()) {
            collect(inner, &format!("{path}{key}."), lines);
        }
    }
}
