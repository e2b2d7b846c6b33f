//! What cannot be bundled is refused, with its place and cause.

use crate::{bundled, folder, small_crate};
use bitply_bundle::{Error, bundle};
use std::fs;

fn refusal(manifest: &str, files: &str, bin: Option<&str>) -> String {
    bundle(small_crate(manifest, files).path(), bin).unwrap_err().to_string().replace('\\', "/")
}

#[track_caller]
fn assert_says(message: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| message.contains(part)), "{message}");
}

#[test]
fn an_outside_crate_is_named_with_its_use_and_the_largest_modules() {
    for use_of_it in [
        "fn main() { dice::random::<u8>(); }",
        "use dice::Rng; fn main() {}",
        "#[macro_use] extern crate dice; fn main() {}",
    ] {
        let manifest = "[dependencies]\ndice = { package = 'rand', version = '0.9' }";
        let message = refusal(manifest, &format!("//- src/main.rs\n\n{use_of_it}"), None);
        assert_says(&message, &["src/main.rs:2:", "mine uses the outside crate rand", "largest modules", "  mine"]);
    }
}

#[test]
fn default_features_that_were_left_on_are_pointed_out() {
    let manifest = "[dependencies]\nbitply-core = { path = '$BITPLY/crates/core' }";
    let message = refusal(manifest, "//- src/main.rs\nfn main() { bitply_core::simd::Isa::best(); }", None);
    assert_says(&message, &["bitply-core uses the outside crate fearless_simd", "`default-features = false`"]);
}

#[test]
fn the_limit_counts_utf16_units_and_its_error_names_the_largest_modules() {
    let with_text = |character: &str, length: usize| {
        let main = "mod big; fn main() { print!(\"{}\", big::T) }";
        small_crate(
            "",
            &format!("//- src/main.rs\n{main}\n//- src/big.rs\npub const T: &str = \"{}\";", character.repeat(length)),
        )
    };
    assert!(bundled(with_text("é", 99_000).path(), None).text.len() > 198_000);
    let packed = bundled(with_text("\u{20000}", 49_000).path(), None);
    assert!((98_000..99_000).contains(&packed.characters), "{}", packed.characters);
    let too_large = bundle(with_text("\u{20000}", 50_000).path(), None);
    let Err(Error::TooLarge { characters, data: 0, modules }) = too_large else { panic!() };
    assert!(characters > 100_000 && modules[0].characters > 100_000 && modules[0].name == "mine::big");
}

#[test]
fn too_much_data_is_told_apart_from_the_code() {
    let folder = small_crate("", "//- src/main.rs\nfn main() { print!(\"{}\", include_bytes!(\"data\")[7]) }");
    std::fs::write(folder.path().join("src/data"), vec![200; 1_500_000]).unwrap();
    let error = bundle(folder.path(), None).unwrap_err().to_string();
    assert!(error.contains("\n800002 are data from included files; the code leaves room for 99"), "{error}");
}

#[test]
fn faults_in_the_source_have_their_file_line_and_cause() {
    let deep = format!("fn main() {{ {}1{}; }}", "(".repeat(5_000), ")".repeat(5_000));
    let cases: [(&str, &[&str]); 10] = [
        (
            "mod a;\nfn main() { a::f() }\n//- src/a.rs\n\n\npub fn f() { let _: u8 = \"\"; }",
            &["src/a.rs:3:26", "mismatched types"],
        ),
        ("fn main() {\n  let = 1;\n}", &["src/main.rs:2:7", "expected"]),
        ("fn main() {\n  (\n}", &["src/main.rs:3:1", "unmatched bracket"]),
        ("\nmod gone;", &["src/main.rs:2:5", "gone.rs or "]),
        ("mod a;\n//- src/a.rs\n//- src/a/mod.rs\n", &["src/main.rs:1:5", "two files"]),
        ("#[path = \"main.rs\"] mod again;", &["contains itself"]),
        ("fn main() {\n  let _ = include_str!(\"gone.txt\");\n}", &["src/main.rs:2:11", "gone.txt"]),
        ("include!(concat!(env!(\"OUT_DIR\"), \"/a.rs\")); fn main() {}", &["src/main.rs:1:1", "no build script"]),
        ("", &["`main` function not found"]),
        (&deep, &["src/main.rs:1:", "nested more than 256 deep"]),
    ];
    for (files, parts) in cases {
        assert_says(&refusal("", &format!("//- src/main.rs\n{files}"), None), parts);
    }
    let folder = small_crate("", "//- src/main.rs\n");
    fs::write(folder.path().join("src/main.rs"), b"\n\xff").unwrap();
    assert_says(&bundle(folder.path(), None).unwrap_err().to_string(), &["main.rs:2: this is not UTF-8"]);
}

#[test]
fn a_missing_crate_or_binary_says_what_there_is() {
    let two = "//- src/bin/one.rs\n//- src/bin/two.rs\n";
    assert_says(&refusal("", two, None), &["no binary named bot", "one, two"]);
    assert_says(&refusal("", two, Some("three")), &["no binary named three", "one, two"]);
    assert_says(&refusal("", "//- src/lib.rs\n", None), &["src/bin/bot.rs"]);
    assert_says(&refusal("oops", two, None), &["Cargo.toml:4"]);
    for (files, cause) in [("", "Cargo.toml"), ("//- Cargo.toml\n[workspace]", "a member's folder")] {
        assert_says(&bundle(folder(files).path(), None).unwrap_err().to_string(), &[cause]);
    }
}
