//! Sizes of memory, as flags and players' keys take them.

/// The bytes in so many megabytes, or in a size with its unit. The units are decimal.
///
/// ```
/// use bitply_arena::parse_size;
///
/// assert_eq!(parse_size("1,500"), Some(1_500_000_000));
/// assert_eq!(parse_size("1.5 GB"), Some(1_500_000_000));
/// assert_eq!(parse_size("1,5 GB"), None);
/// ```
pub fn parse_size(text: &str) -> Option<usize> {
    let number = text.trim_end_matches(|letter: char| letter.is_ascii_alphabetic());
    let unit = match text[number.len()..].to_ascii_uppercase().as_str() {
        "K" | "KB" | "KIB" => 1e3,
        "" | "M" | "MB" | "MIB" => 1e6,
        "G" | "GB" | "GIB" => 1e9,
        _ => return None,
    };
    let is_in_thousands = number.trim().split([',', '_']).skip(1).all(|group| group.len() == 3);
    let number: f64 = number.trim().replace([',', '_'], "").parse().ok()?;
    (is_in_thousands && number >= 0.0).then_some((number * unit) as usize)
}
