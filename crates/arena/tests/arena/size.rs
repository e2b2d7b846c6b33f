use bitply_arena::parse_size;

#[test]
fn separators_part_only_thousands() {
    for text in ["1500", "1,500", "1_500", "1,500.0", "1,500,000 KB", "01.5GB"] {
        assert_eq!(parse_size(text), Some(1_500_000_000), "{text}");
    }
    for text in ["0,500 GB", ",500", "1,.55GB", "1234,567", "1.500,000", "1,50", "1,500,"] {
        assert_eq!(parse_size(text), None, "{text}");
    }
}
