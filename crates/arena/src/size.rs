//! Sizes of memory, as flags and players' keys take them.

const SEPARATORS: [char; 2] = [',', '_'];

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
    let number = number.trim();
    let value: f64 = number.replace(SEPARATORS, "").parse().ok()?;
    (is_in_thousands(number) && value >= 0.0).then_some((value * unit) as usize)
}

/// Whether any separators part thousands. Dropping a decimal comma, as in `0,500`, would give another size.
fn is_in_thousands(number: &str) -> bool {
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let is_grouped = |(first, rest): (&str, &str)| {
        matches!(first.parse(), Ok(1..=999_u16)) && rest.split(SEPARATORS).all(|group| group.len() == 3)
    };
    whole.split_once(SEPARATORS).is_none_or(is_grouped) && !fraction.contains(SEPARATORS)
}
