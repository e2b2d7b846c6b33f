//! A bundle does what its crate does.

use crate::{bundled, folder, output_of, repository, small_crate, stdout};
use bitply_bundle::{Bundle, MOST_CHARACTERS};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;

const STICKS: &str = include_str!("crates/sticks.txt");
const NAMES: &str = include_str!("crates/names.txt");
const LANGUAGE: &str = include_str!("crates/language.txt");

/// Adds a module that is too long by its names alone.
fn with_long_names(files: &str) -> TempDir {
    let name = "long".repeat(50);
    let filler =
        format!("pub fn total() -> u32 {{ let mut {name} = 0; {} {name} }}", format!("{name} += 1;").repeat(500));
    folder(&format!("{files}//- src/filler.rs\n{filler}"))
}

fn expected(folder: &TempDir) -> String {
    fs::read_to_string(folder.path().join("expected")).unwrap()
}

fn files(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}

fn has_module(bundle: &Bundle, name: &str) -> bool {
    bundle.modules.iter().any(|module| module.name.starts_with(name))
}

#[test]
fn a_bot_on_core_and_search_takes_only_what_it_uses_and_leaves_its_folder_alone() {
    let folder = folder(STICKS);
    let before = files(folder.path());
    let bundle = bundled(folder.path(), None);
    assert_eq!(output_of(&bundle), expected(&folder));
    assert_eq!(files(folder.path()), before);
    assert_eq!((bundle.bin.as_str(), bundle.is_shortened), ("bot", false));
    assert_eq!(bundle.characters, bundle.text.encode_utf16().count());
    assert!(has_module(&bundle, "bitply_search::mcts::tree") && !bundle.text.contains("must go"));
    for unused in ["search::alphabeta", "search::puct", "search::exact_cover", "core::board::flood"] {
        assert!(!has_module(&bundle, &format!("bitply_{unused}")), "{unused}");
    }
}

#[test]
fn modules_macros_features_and_included_files_keep_their_meaning_with_cr_lf_and_a_byte_order_mark() {
    let folder = folder(LANGUAGE);
    for path in files(folder.path()).iter().filter(|path| path.extension().is_some_and(|end| end == "rs")) {
        fs::write(path, format!("\u{feff}{}", fs::read_to_string(path).unwrap().replace('\n', "\r\n"))).unwrap();
    }
    fs::write(folder.path().join("src/unread.rs"), "#![allow(warnings)]\nfn main() {}").unwrap();
    fs::write(folder.path().join("src/earlier.rs"), "#![allow(warnings)]fn main(){}").unwrap();
    let bundle = bundled(folder.path(), None);
    assert_eq!(output_of(&bundle), expected(&folder));
    for gone in ["must_go", "never_", "unused_module", "no_such", "NoSuch", "Helps"] {
        assert!(!bundle.text.contains(gone), "{gone}");
    }
    let protects = |name| bundle.sources.iter().any(|path| path.ends_with(name));
    assert_eq!(["data/line.txt", "src/unread.rs", "src/earlier.rs"].map(protects), [true, true, false]);
}

#[test]
fn shortened_names_keep_their_meaning() {
    let folder = with_long_names(NAMES);
    let bundle = bundled(folder.path(), None);
    assert!(bundle.is_shortened && bundle.characters < MOST_CHARACTERS / 10);
    assert_eq!(output_of(&bundle), expected(&folder));
    assert!(!bundle.text.contains("Corner"), "only a type that is shown needs its name");
    assert!(!bundle.text.contains("never "), "an impl and a method are unused");
}

#[test]
fn a_name_that_is_turned_into_text_is_not_shortened() {
    let folder = with_long_names(
        "//- Cargo.toml\n[package]\nname = 'mine'\n//- src/main.rs\nmod filler; struct Marker;\n\
         macro_rules! show { ($name:ident) => { print!(\"{}={} \", stringify!($name), $name) } }\n\
         fn main() { let total = filler::total(); show!(total); print!(\"{}\", std::any::type_name::<Marker>()) }\n",
    );
    assert_eq!(output_of(&bundled(folder.path(), None)), "total=500 bot::Marker");
}

#[test]
#[ignore = "has cargo build three crates"]
fn cargo_agrees_with_the_expected_outputs() {
    for folder in [folder(STICKS), folder(LANGUAGE), with_long_names(NAMES)] {
        let mut cargo = Command::new(env!("CARGO"));
        assert_eq!(stdout(cargo.current_dir(&folder).args(["run", "--target-dir", "target"])), expected(&folder));
    }
}

#[test]
fn a_default_feature_that_needs_an_outside_crate_is_off_and_an_unused_outside_crate_is_no_error() {
    let folder = small_crate(
        "[features]\ndefault = ['plain', 'random']\nplain = []\nrandom = ['dep:rand']\n\
         [dependencies]\nrand = { version = '0.9', optional = true }\nserde = '1'",
        "//- src/main.rs\nfn main() { print!(\"{} {}\", cfg!(feature = \"plain\"), cfg!(feature = \"random\")) }\n\
         mod tool { pub fn save(_: impl serde::Serialize) {} }",
    );
    let bundle = bundled(folder.path(), None);
    assert_eq!((output_of(&bundle).as_str(), &bundle.features_off[..]), ("true false", &["random".to_owned()][..]));
}

#[test]
fn a_use_that_a_macro_hides_brings_in_the_whole_program() {
    let folder = small_crate(
        "",
        "//- src/main.rs\nmod impls { struct Other; macro_rules! one { () => { impl crate::One for u8 {} } } one!(); }\n\
         trait One { fn one(&self) -> u8 { 1 } }\nfn main() { print!(\"{}\", 0u8.one()) }",
    );
    assert_eq!(output_of(&bundled(folder.path(), None)), "1");
}

#[test]
#[ignore = "clones the repository into cargo's cache"]
fn a_git_dependency_is_fetched() {
    let address = format!("file://{}", repository().display()).replace('\\', "/");
    let commit = stdout(Command::new("git").current_dir(repository()).args(["rev-parse", "HEAD"]));
    let source = format!("git = '{address}', rev = '{}'", commit.trim());
    let files =
        STICKS.replace("path = '$BITPLY/crates/core'", &source).replace("path = '$BITPLY/crates/search'", &source);
    let folder = folder(&files);
    let bundle = bundled(folder.path(), None);
    assert_eq!(output_of(&bundle), expected(&folder));
    assert!(
        !folder.path().join("Cargo.lock").exists() && !bundle.sources.iter().any(|path| path.starts_with(repository()))
    );
}

#[test]
fn a_module_that_acts_without_being_named_is_kept() {
    let files = "//- src/main.rs
        mod heap;
        mod guard;
        pub struct Out;
        fn main() { let _out = Out; }
        //- src/heap.rs
        type Heap = std::alloc::System;
        #[global_allocator]
        static HEAP: Heap = std::alloc::System;
        //- src/guard.rs
        fn flush() { println!(\"flushed\"); }
        macro_rules! flushes { ($t:ty) => { impl Drop for $t { fn drop(&mut self) { flush() } } } }
        flushes!(crate::Out);";
    let bundle = bundled(small_crate("", files).path(), None);
    assert!(output_of(&bundle) == "flushed\n" && bundle.text.contains("global_allocator"));
}

#[test]
fn in_edition_2024_the_borrow_of_an_if_let_ends_before_its_else() {
    let main = r#"
        use std::{cell::RefCell, fmt::Display};
        fn main() {
            let seen = RefCell::new(Vec::new());
            for number in 0..4 {
                let shown: Box<dyn Display> = if let Some(&known) = seen.borrow().get(number) {
                    if known > 0 { Box::new(known) } else { Box::new("zero") }
                } else if let Some(7) = seen.borrow().last() {
                    Box::new('-')
                } else {
                    seen.borrow_mut().push(number);
                    Box::new("new")
                };
                print!("{shown} ");
                if let Some(2) = seen.borrow().last() { continue } else { seen.borrow_mut().push(7) }
            }
        }"#;
    let folder =
        folder(&format!("//- Cargo.toml\n[package]\nname = 'mine'\nedition = '2024'\n//- src/main.rs\n{main}"));
    assert_eq!(output_of(&bundled(folder.path(), None)), "new 7 7 7 ");
}

#[test]
fn included_bytes_are_packed_and_come_back_the_same() {
    // Every value of 15 bits, and then each length of the last character.
    let bit = |place: usize| ((place / 15) >> (14 - place % 15) & 1) as u8;
    let every = Vec::from_iter((0..15 << 12).map(|byte| (0..8).fold(0, |bits, at| bits << 1 | bit(8 * byte + at))));
    let mut files = vec![every, vec![], vec![b'a'; 9]];
    files.extend((300..315).map(|length| vec![0xff; length]));
    let includes = String::from_iter((0..files.len()).map(|name| format!("include_bytes!(\"{name}\"),")));
    let main = format!(
        "static FILES: &[&[u8]] = &[{includes}];
        const LAST: [u8; 314] = *include_bytes!(\"17\");
        fn main() {{ print!(\"{{FILES:?}} {{}}\", LAST[313]) }}"
    );
    let folder = small_crate("", &format!("//- src/main.rs\n{main}"));
    for (name, bytes) in files.iter().enumerate() {
        std::fs::write(folder.path().join(format!("src/{name}")), bytes).unwrap();
    }
    let bundle = bundled(folder.path(), None);
    assert!(output_of(&bundle) == format!("{files:?} 255"));
    assert!((35_400..35_500).contains(&bundle.data) && bundle.text.contains("b\"aaaaaaaaa\""), "{}", bundle.data);
}
