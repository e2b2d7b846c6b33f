use crate::{bitply, finish, has_tools, start};
use std::fs;
use std::path::Path;
use std::process::Command;

const KERNEL: &str = "
static void helper(int *a) { a[0] = 0; }
void add(int *restrict a, const int *restrict b) { helper(a); for (int i = 0; i < 4096; i++) a[i] += b[i]; }";

fn build(folder: &Path, command: &str) {
    let mut words = command.split(' ');
    assert!(
        Command::new(words.next().unwrap()).args(words).current_dir(folder).status().unwrap().success(),
        "{command}"
    );
}

#[test]
fn the_scalar_2048_kernel_is_refused() {
    let guard = |function: &str| bitply(&format!("guard {} --function {function}", env!("CARGO_BIN_EXE_bitply")));
    let (code, stdout, _) = guard("narrow_round::scalar");
    assert!(code == 1 && stdout.contains("one element at a time"), "{stdout}");
    let (code, _, stderr) = guard("avx2");
    assert!(code == 2 && stderr.contains("ambiguous") && stderr.matches("::avx2::").count() > 1, "{stderr}");
}

#[test]
fn the_same_c_passes_when_vectorised_and_fails_when_not() {
    if !(has_tools(&["cc"]) && has_tools(&["clang"]) && has_tools(&["wasm-ld"])) {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("add.c"), KERNEL).unwrap();
    let wasm = "clang --target=wasm32 -O2 -msimd128";
    for (compiler, scalar) in [
        ("cc -O3 -mavx2 -c", "-fno-tree-vectorize"),
        ("cc -O3 -shared -fPIC -s", "-fno-tree-vectorize"),
        (&format!("{wasm} -c"), "-mno-simd128"),
        (&format!("{wasm} -nostdlib -Wl,--no-entry,--export=add"), "-mno-simd128"),
    ] {
        build(folder, &format!("{compiler} add.c -o vector"));
        build(folder, &format!("{compiler} {scalar} add.c -o scalar"));
        let guard = |arguments: &str| finish(start(folder, &format!("guard {arguments}")));
        assert_eq!(guard("vector --function add").0, 0, "{compiler}");
        assert_eq!(guard("vector --function add --strict").0, 1, "{compiler}");
        assert_eq!(guard("vector --function add --max-instructions 3").0, 1, "{compiler}");
        let (code, stdout, _) = guard("scalar --function add");
        assert!(code == 1 && stdout.contains("no vector work") && stdout.contains("one element at a time"), "{stdout}");
        let (code, _, stderr) = guard("vector --function helper");
        assert!(code == 2 && stderr.contains("inlined away"), "{stderr}");
    }

    let list = |files: &[&str]| {
        let entries =
            files.iter().map(|file| format!("[[kernel]]\nfile = '{file}'\nfunction = 'add'\nbuild = 'make it'\n"));
        fs::write(folder.join("guard.toml"), String::from_iter(entries)).unwrap();
        finish(start(folder, "guard --json"))
    };
    let verdicts = list(&["scalar", "vector"]).1;
    insta::assert_snapshot!("keys", bitply_testing::json_keys(verdicts.lines().map(|line| line.parse().unwrap())));
    assert_eq!((list(&["vector"]).0, list(&["scalar", "vector"]).0), (0, 1));
    let (code, stdout, stderr) = list(&["missing", "add.c", "vector"]);
    assert!(
        code == 2
            && stdout.contains("\"passed\":true")
            && stderr.contains("make it")
            && stderr.contains("not an x86-64")
    );
}

#[test]
fn unlikely_blocks_that_were_moved_away_are_read_too() {
    if !has_tools(&["cc"]) {
        return;
    }
    let source = "
        typedef int v4 __attribute__((vector_size(16)));
        void abort(void);
        __attribute__((cold)) void rare(void);
        void aborts(v4 *a, long n) { for (long i = 0; i < n; i++) { if (i == 999) abort(); a[i] += a[i + 1]; } }
        void falls_back(v4 *a, volatile int *b, long n) {
            if (n & 1) { rare(); for (long i = 0; i < n; i++) b[i]++; }
            for (long i = 0; i < n; i++) a[i] += a[i + 1];
        }";
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("cold.c"), source).unwrap();
    for kind in ["-c", "-shared -fPIC"] {
        build(folder.path(), &format!("cc -O2 {kind} cold.c -o cold"));
        let guard = |function: &str| finish(start(folder.path(), &format!("guard cold --function {function}"))).0;
        assert_eq!((guard("aborts"), guard("falls_back")), (0, 1), "{kind}");
    }
}

#[test]
fn with_no_arguments_and_no_list_it_says_what_to_give() {
    let (code, _, stderr) = bitply("guard");
    assert!(code == 2 && stderr.contains("guard.toml"), "{stderr}");
}
