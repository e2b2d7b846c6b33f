//! The guard on small functions that are assembled here.

use bitply_guard::{Error, Rules, check, read_list};
use iced_x86::code_asm::*;
use object::write::{Object, StandardSection, Symbol, SymbolSection};
use object::{Architecture, BinaryFormat, Endianness, SymbolFlags, SymbolKind, SymbolScope};

type Body = fn(&mut CodeAssembler) -> Result<(), IcedError>;

fn object_file(format: BinaryFormat, architecture: Architecture, functions: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut file = Object::new(format, architecture, Endianness::Little);
    let text = file.section_id(StandardSection::Text);
    for (name, code) in functions {
        let (name, kind, scope) = (name.as_bytes().to_vec(), SymbolKind::Text, SymbolScope::Linkage);
        let (section, flags) = (SymbolSection::Undefined, SymbolFlags::None);
        let symbol = file.add_symbol(Symbol { name, value: 0, size: 0, kind, scope, weak: false, section, flags });
        file.add_symbol_data(symbol, text, code, 1);
    }
    file.write().unwrap()
}

fn elf(functions: &[(&str, Vec<u8>)]) -> Vec<u8> {
    object_file(BinaryFormat::Elf, Architecture::X86_64, functions)
}

fn assemble(body: impl FnOnce(&mut CodeAssembler) -> Result<(), IcedError>) -> Vec<u8> {
    let mut code = CodeAssembler::new(64).unwrap();
    body(&mut code).and_then(|()| code.ret()).unwrap();
    code.assemble(0).unwrap()
}

/// A counted loop that adds vectors, with `extra` inside it and `after` behind it.
fn vector_loop(extra: Body, after: Body) -> Vec<u8> {
    assemble(|code| {
        let mut top = code.create_label();
        code.set_label(&mut top)?;
        code.vpaddd(ymm0, ymm0, ymmword_ptr(rdi + rax * 4))?;
        extra(code)?;
        code.add(rax, 8)?;
        code.cmp(rax, rsi)?;
        code.jne(top)?;
        after(code)
    })
}

const NOTHING: Body = |_| Ok(());

fn faults(binary: &[u8], rules: Rules) -> Vec<String> {
    let faults = check(binary, "kernel", rules).unwrap().faults.into_iter();
    faults.map(|fault| format!("{} {}", fault.reason, fault.instruction.unwrap_or_default().1)).collect()
}

fn rules(strict: bool, max_instructions: Option<usize>) -> Rules {
    let mut rules = Rules::default();
    (rules.strict, rules.max_instructions) = (strict, max_instructions);
    rules
}

const ALLOWED_IN_A_LOOP: [Body; 9] = [
    NOTHING,
    |code| code.add(rcx, qword_ptr(rdx)),
    |code| code.movss(xmm1, dword_ptr(rdx + rax)).and_then(|()| code.shufps(xmm1, xmm1, 0)),
    |code| code.mov(qword_ptr(rsp + 8), rcx),
    |code| code.cmp(rax, qword_ptr(rdx + 16)),
    |code| code.mov(rcx, qword_ptr(rdx + rax)).and_then(|()| code.vmovdqu(ymm1, ymmword_ptr(rcx))),
    |code| code.vpmovmskb(ecx, ymm0),
    |code| code.vpminsd(ymm1, ymm1, ymm0),
    |code| code.vbroadcastss(ymm1, dword_ptr(rdx + rax)),
];

const REFUSED_IN_A_LOOP: [(Body, &str); 11] = [
    (|code| code.call(rdx), "a loop calls out call"),
    (|code| code.cmp(rcx, qword_ptr(rax)), "at a time cmp"),
    (|code| code.mov(qword_ptr(rdx), rcx), "at a time mov"),
    (|code| code.mov(rcx, qword_ptr(rdx + rax)), "at a time mov"),
    (|code| code.mov(dword_ptr(rdx + rax), ecx), "at a time mov"),
    (|code| code.add(rcx, qword_ptr(rbp + rax)), "at a time add"),
    (|code| code.movzx(ecx, byte_ptr(rsp + rax)), "at a time movzx"),
    (|code| code.vaddss(xmm1, xmm1, xmm2), "at a time vaddss"),
    (|code| code.vpextrd(ecx, xmm0, 1), "at a time vpextrd"),
    (|code| code.vpinsrb(xmm1, xmm1, ecx, 1), "at a time vpinsrb"),
    (|code| code.vmovd(xmm1, dword_ptr(rdx + rax)), "at a time vmovd"),
];

#[test]
fn counters_and_addresses_pass_and_elements_and_calls_do_not() {
    for body in ALLOWED_IN_A_LOOP {
        assert_eq!(faults(&elf(&[("kernel", vector_loop(body, NOTHING))]), Rules::default()), [""; 0]);
    }
    for (body, fault) in REFUSED_IN_A_LOOP {
        let found = faults(&elf(&[("kernel", vector_loop(body, NOTHING))]), Rules::default());
        assert!(found.len() == 1 && found[0].contains(fault), "{fault}: {found:?}");
        assert_eq!(
            faults(&elf(&[("kernel", vector_loop(NOTHING, body))]), Rules::default()),
            [""; 0],
            "outside a loop"
        );
    }
}

#[test]
fn zeroing_copying_and_scalar_floats_are_not_vector_work() {
    let code = assemble(|code| {
        code.xorps(xmm0, xmm0)?;
        code.movups(xmm1, xmmword_ptr(rdi))?;
        code.mulsd(xmm0, xmm1)
    });
    assert_eq!(faults(&elf(&[("kernel", code)]), Rules::default()), ["it does no vector work "]);
    let two_vectors = assemble(|code| code.andps(xmm0, xmm1));
    assert_eq!(faults(&elf(&[("kernel", two_vectors)]), Rules::default()), [""; 0]);
    let absolute = assemble(|code| code.andps(xmm0, xmmword_ptr(0x1000)));
    assert_eq!(faults(&elf(&[("kernel", absolute)]), Rules::default()), ["it does no vector work "]);
}

#[test]
fn strict_and_the_budget_refuse_more() {
    let straight = assemble(|code| code.mov(eax, 7).and_then(|()| code.vpaddd(zmm0, zmm0, zmmword_ptr(rdi))));
    let binary = elf(&[("kernel", straight)]);
    assert_eq!(faults(&binary, rules(true, Some(3))), [""; 0]);
    assert_eq!(faults(&binary, rules(true, Some(2))), ["it has 3 instructions, over the budget of 2 "]);
    assert_eq!(faults(&elf(&[("kernel", vector_loop(NOTHING, NOTHING))]), rules(true, None)).len(), 3);
}

#[test]
fn every_object_format_gives_just_the_function_asked_for() {
    for format in [BinaryFormat::Elf, BinaryFormat::MachO, BinaryFormat::Coff] {
        let bad = vector_loop(REFUSED_IN_A_LOOP[0].0, NOTHING);
        let functions = [("before", bad.clone()), ("kernel", vector_loop(NOTHING, NOTHING)), ("after", bad)];
        let binary = object_file(format, Architecture::X86_64, &functions);
        let verdict = check(&binary, "kernel", Rules::default()).unwrap();
        assert_eq!((verdict.instructions, verdict.vector_instructions, verdict.faults.len()), (5, 1, 0), "{format:?}");
        assert_eq!(check(&binary, "after", Rules::default()).unwrap().faults.len(), 1, "{format:?}");
    }
}

#[test]
fn rust_names_are_given_demangled_and_must_be_unique() {
    let names = ["_ZN4game4fast4step17h0000000000000001E", "_ZN4game4slow4step17h0000000000000002E"];
    let binary = elf(&names.map(|name| (name, vector_loop(NOTHING, NOTHING))));
    let find = |name| check(&binary, name, Rules::default()).map(|verdict| verdict.function);
    for name in ["game::fast::step", "fast::step", "game::fast::step::h0000000000000001", names[0]] {
        assert_eq!(find(name).unwrap(), "game::fast::step");
    }
    assert!(matches!(find("step"), Err(Error::Ambiguous { candidates, .. }) if candidates.len() == 2));
    assert!(matches!(find("tep"), Err(Error::Missing { similar, .. }) if similar.len() == 2));
}

fn wasm_loop(extra: &str, after: &str) -> Vec<u8> {
    let text = format!(
        "(module (import \"host\" \"other\" (func $other)) (memory 1)
           (func $kernel (param $at i32) (local $sum v128)
             (block $out (loop $top
               (local.set $sum (i32x4.add (local.get $sum) (v128.load (local.get $at))))
               {extra}
               (br_if $top (local.tee $at (i32.sub (local.get $at) (i32.const 16))))
               {after}))))"
    );
    wat::parse_str(text).unwrap()
}

#[test]
fn wasm_is_held_to_the_same_rules() {
    for allowed in ["", "(drop (i32.load (i32.const 8)))", "(drop (v128.load (i32.load (local.get $at))))"] {
        assert_eq!(faults(&wasm_loop(allowed, ""), Rules::default()), [""; 0]);
    }
    assert_eq!(
        faults(&wasm_loop("(if (local.get $at) (then (call $other) (br $out)))", ""), Rules::default()),
        [""; 0]
    );
    for (extra, fault) in [
        ("(call $other)", "a loop calls out"),
        ("(if (local.get $at) (then (br $out)) (else (call $other)))", "a loop calls out"),
        ("(drop (i32.load (local.get $at)))", "one element at a time"),
        ("(drop (i32.load8_u (local.get $at)))", "one element at a time"),
        ("(drop (i32x4.extract_lane 1 (local.get $sum)))", "one element at a time"),
    ] {
        let found = faults(&wasm_loop(extra, ""), Rules::default());
        assert!(found.len() == 1 && found[0].contains(fault), "{extra}: {found:?}");
        assert_eq!(faults(&wasm_loop("", extra), Rules::default()), [""; 0], "past the last branch back");
    }
    let exported =
        |body: &str| wat::parse_str(format!("(module (func (export \"kernel\") (result v128) {body}))")).unwrap();
    assert_eq!(faults(&exported("(i8x16.splat (i32.const 1))"), rules(true, None)), [""; 0]);
    assert_eq!(faults(&exported("(i8x16.splat (i32.clz (i32.const 1)))"), rules(true, None)).len(), 1);
}

#[test]
fn what_cannot_be_read_is_never_passed() {
    let error = |binary: &[u8]| check(binary, "kernel", Rules::default()).unwrap_err();
    assert!(matches!(error(b"int kernel(void);"), Error::NotABinary(_)));
    assert!(matches!(error(&elf(&[])), Error::Stripped));
    let goes_on_elsewhere = vector_loop(NOTHING, |code| code.jo(0x4000));
    assert!(matches!(error(&elf(&[("kernel", goes_on_elsewhere)])), Error::Unreadable { .. }));
    assert!(matches!(
        error(&elf(&[("kernel", vec![0xc5, 0xfd, 0xfe, 0xc0, 0x06])])),
        Error::Unreadable { offset: 4, .. }
    ));
    assert!(matches!(error(&object_file(BinaryFormat::Elf, Architecture::Aarch64, &[])), Error::Architecture(_)));

    // A refused function stays refused or unreadable when the file is cut, and no damage panics.
    for binary in [wasm_loop("(call $other)", ""), elf(&[("kernel", vector_loop(REFUSED_IN_A_LOOP[0].0, NOTHING))])] {
        for place in 0..binary.len() {
            assert!(
                !check(&binary[..place], "kernel", Rules::default()).is_ok_and(|verdict| verdict.faults.is_empty())
            );
            for byte in [0, 0x0b, 0x7f, 0xff] {
                let mut damaged = binary.clone();
                damaged[place] = byte;
                _ = check(&damaged, "kernel", Rules::default());
            }
        }
    }
}

#[test]
fn lists_name_their_mistakes() {
    let list = "\u{feff}version = 1\r\n[[kernel]]\r\nfile = 'a.o'\r\nfunction = 'f'\r\nstrict = true\r\nmax-instructions = 9\r\n";
    assert_eq!(read_list(list).unwrap()[0].rules(), rules(true, Some(9)));
    for (text, message) in
        [("", "no [[kernel]]"), ("version = 2", "version is 2"), ("[[kernel]]\nfiel = 'a'", "line 2")]
    {
        assert!(read_list(text).unwrap_err().to_string().contains(message));
    }
}
