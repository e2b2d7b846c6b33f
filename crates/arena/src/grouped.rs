//! Numbers for people to read.

/// A number with commas between its thousands.
pub fn grouped(value: f64, decimals: usize) -> String {
    let mut text = format!("{value:.decimals$}");
    let first_digit = usize::from(text.starts_with('-'));
    let mut place = text.find('.').unwrap_or(text.len());
    while place > first_digit + 3 {
        place -= 3;
        text.insert(place, ',');
    }
    text
}
