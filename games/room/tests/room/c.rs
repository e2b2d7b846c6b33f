//! The exported C against the Rust reference, natively and as WebAssembly, and the export itself.

use crate::common;
use bitply_room::{ExportError, RUNGS, Rooms, Window, export, reference};
use bitply_testing::has_tools;
use std::fs;
use std::path::Path;
use std::process::Command;
use tempfile::TempDir;

const STRICTLY: &str = "-O2 -Wall -Wextra -Werror";

fn exported() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    export(folder.path(), false).unwrap();
    folder
}

fn run(folder: &Path, program: &str, arguments: &str) {
    let output = Command::new(program).current_dir(folder).args(arguments.split(' ')).output().unwrap();
    assert!(output.status.success(), "{program} {arguments}\n{}", String::from_utf8_lossy(&output.stderr));
}

/// Has `count` turn the file `windows` into the file `counts`, and checks them.
fn assert_agrees(folder: &Path, count: impl FnOnce()) {
    let windows = common::windows(30_000);
    fs::write(folder.join("driver.c"), DRIVER).unwrap();
    fs::write(folder.join("windows"), Vec::from_iter(windows.iter().flat_map(Window::to_bytes))).unwrap();
    count();
    let bytes = fs::read(folder.join("counts")).unwrap();
    let counts: Vec<i32> = bytes.as_chunks().0.iter().map(|&int| i32::from_le_bytes(int)).collect();
    let counts: &[Rooms] = counts.as_chunks().0;
    assert_eq!(counts.len(), windows.len() * (RUNGS.len() + 1));
    for (window, counts) in windows.iter().zip(counts.chunks(RUNGS.len() + 1)) {
        assert_eq!(counts, vec![reference::rooms(window); RUNGS.len() + 1], "\n{window}");
    }
}

/// Every rung, then `bitply_rooms`. Whether the head's own tile is marked must not matter.
const DRIVER: &str = r#"
#include "judge/ladder.h"
static bitply_window window;
static int rooms[LADDER_RUNGS + 1][4];
bitply_window *input(void) { return &window; }
int *count(void) {
    window.occupied[24] = window.occupied[0];
    for (int rung = 0; rung < LADDER_RUNGS; rung++) LADDER[rung](&window, rooms[rung]);
    bitply_rooms(&window, rooms[LADDER_RUNGS]);
    return rooms[0];
}
#ifdef __wasm__
static char heap[2][256];
void *malloc(__SIZE_TYPE__ size) { return size <= 256 ? heap[0] : 0; }
void *calloc(__SIZE_TYPE__ count, __SIZE_TYPE__ size) { return __builtin_memset(heap[1], 0, count * size); }
void free(void *memory) { (void)memory; }
void abort(void) { __builtin_trap(); }
#else
#include <stdio.h>
int main(void) {
    FILE *windows = fopen("windows", "rb"), *counts = fopen("counts", "wb");
    while (fread(&window, 245, 1, windows)) fwrite(count(), sizeof rooms, 1, counts);
    return fclose(counts);
}
#endif
"#;

const WASM_HOST: &str = "
const fs = require('fs'), windows = fs.readFileSync('windows'), counts = [];
const wasm = new WebAssembly.Instance(new WebAssembly.Module(fs.readFileSync('driver.wasm'))).exports;
const memory = new Uint8Array(wasm.memory.buffer);
for (let at = 0; at < windows.length; at += 245) {
    memory.set(windows.subarray(at, at + 245), wasm.input());
    const rooms = wasm.count();
    counts.push(memory.slice(rooms, rooms + Number(process.argv[2])));
}
fs.writeFileSync('counts', Buffer.concat(counts));
";

#[test]
fn every_rung_agrees_natively() {
    if !has_tools(&["cc"]) {
        return;
    }
    let folder = exported();
    let folder = folder.path();
    assert_agrees(folder, || {
        run(folder, "cc", &format!("{STRICTLY} -std=c17 driver.c -o driver"));
        run(folder, folder.join("driver").to_str().unwrap(), "");
    });
}

#[test]
fn every_rung_agrees_as_webassembly_with_and_without_vectors() {
    if !has_tools(&["clang", "wasm-ld", "node"]) {
        return;
    }
    for vectors in ["-msimd128", "-mno-simd128"] {
        let folder = exported();
        let folder = folder.path();
        // The driver stands in for the C library.
        let declarations =
            "void *malloc(__SIZE_TYPE__), *calloc(__SIZE_TYPE__, __SIZE_TYPE__), free(void *), abort(void);\n";
        fs::write(folder.join("stdlib.h"), declarations).unwrap();
        fs::write(folder.join("host.cjs"), WASM_HOST).unwrap();
        let target = format!("--target=wasm32 -std=c17 -mbulk-memory -fno-builtin {vectors} -I.");
        let link = "-nostdlib -Wl,--no-entry,--export=input,--export=count";
        assert_agrees(folder, || {
            run(folder, "clang", &format!("{STRICTLY} {target} {link} driver.c -o driver.wasm"));
            run(folder, "node", &format!("host.cjs {}", size_of::<Rooms>() * (RUNGS.len() + 1)));
        });
    }
}

#[test]
fn the_header_stands_alone_and_the_bots_compile() {
    if !has_tools(&["cc", "c++"]) {
        return;
    }
    let folder = exported();
    fs::write(folder.path().join("user.c"), "#include \"bitply_room.h\"\n#include \"bitply_room.h\"\n").unwrap();
    run(folder.path(), "cc", &format!("{STRICTLY} -std=c99 -pedantic -c user.c"));
    run(folder.path(), "c++", &format!("{STRICTLY} -std=c++11 -pedantic -x c++ -c user.c"));
    for bot in ["plain", "fast", "deep", "judge"] {
        run(folder.path(), "cc", &format!("{STRICTLY} -std=c17 {bot}/main.c -o {bot}/bot"));
    }
}

#[test]
fn an_export_replaces_only_its_own_files() {
    let folder = exported();
    let (folder, [header, bot]) =
        (folder.path(), ["bitply_room.h", "deep/main.c"].map(|name| folder.path().join(name)));
    let original = fs::read_to_string(&header).unwrap();
    fs::write(&header, format!("\u{feff}{}", original.replace('\n', "\r\n"))).unwrap();
    export(folder, false).unwrap();

    fs::remove_file(&bot).unwrap();
    for changed in
        [original.replacen("49", "50", 1), format!("{original}int mine;\n"), "mine".to_owned(), String::new()]
    {
        fs::write(&header, &changed).unwrap();
        assert!(matches!(export(folder, false), Err(ExportError::Changed(files)) if files == [header.clone()]));
        assert!(fs::read_to_string(&header).unwrap() == changed && !bot.exists());
    }
    export(folder, true).unwrap();
    assert!(fs::read_to_string(&header).unwrap() == original && bot.exists());
}
