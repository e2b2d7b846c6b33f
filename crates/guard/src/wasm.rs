//! Finds a function in a wasm module or object file, and sorts its instructions.

use crate::verdict::{Kind, Step, loops};
use crate::{Error, symbols};
use std::collections::HashSet;
use wasmparser::{
    ExternalKind, FunctionBody, KnownCustom, Linking, Name, Operator, Parser, Payload, SymbolInfo, TypeRef,
};

const VECTOR_PREFIX: u8 = 0xfd;

pub(crate) fn read(module: &[u8], function: &str) -> Result<(String, Vec<Step>), Error> {
    let mut contents = Contents::default();
    contents.read(module).map_err(|error| Error::NotABinary(format!("the module is damaged: {error}")))?;
    let Contents { imported, bodies, names } = contents;
    let defined = names.into_iter().filter_map(|(name, index)| Some((name, index.checked_sub(imported)? as usize)));
    let (name, index) = symbols::find(defined.collect(), function)?;
    let unreadable = |offset, cause: &str| Error::Unreadable { offset, cause: cause.to_owned() };
    let body = bodies.get(index).ok_or_else(|| unreadable(0, "it has no body"))?;
    let steps = steps(module, body).map_err(|error| unreadable(error.offset(), error.message()))?;
    Ok((name, steps))
}

#[derive(Default)]
struct Contents<'a> {
    /// Imported functions come first in the numbering, and have no body.
    imported: u32,
    bodies: Vec<FunctionBody<'a>>,
    names: Vec<(&'a str, u32)>,
}

impl<'a> Contents<'a> {
    fn read(&mut self, module: &'a [u8]) -> wasmparser::Result<()> {
        for payload in Parser::new(0).parse_all(module) {
            match payload? {
                Payload::ImportSection(imports) => {
                    for import in imports.into_imports() {
                        self.imported += u32::from(matches!(import?.ty, TypeRef::Func(_)));
                    }
                }
                Payload::ExportSection(exports) => {
                    for export in exports {
                        let export = export?;
                        self.names.extend((export.kind == ExternalKind::Func).then_some((export.name, export.index)));
                    }
                }
                Payload::CodeSectionEntry(body) => self.bodies.push(body),
                Payload::CustomSection(section) => self.read_names(section.as_known())?,
                _ => {}
            }
        }
        Ok(())
    }

    fn read_names(&mut self, section: KnownCustom<'a>) -> wasmparser::Result<()> {
        match section {
            KnownCustom::Name(parts) => {
                for part in parts {
                    let Name::Function(names) = part? else { continue };
                    for naming in names {
                        self.names.push(naming.map(|naming| (naming.name, naming.index))?);
                    }
                }
            }
            KnownCustom::Linking(parts) => {
                for part in parts {
                    let Linking::SymbolTable(symbols) = part? else { continue };
                    for symbol in symbols {
                        if let SymbolInfo::Func { index, name: Some(name), .. } = symbol? {
                            self.names.push((name, index));
                        }
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }
}

/// A block, loop or `if` that has not ended yet.
struct Scope {
    /// A branch to a loop goes to this, its start.
    loop_start: Option<usize>,
    /// Any other goes to the end, which these steps wait for.
    waiting: Vec<usize>,
    /// An `if` that waits for its `else`.
    condition: Option<usize>,
}

fn steps(module: &[u8], body: &FunctionBody<'_>) -> wasmparser::Result<Vec<Step>> {
    let (mut reader, mut steps) = (body.get_operators_reader()?, Vec::<Step>::new());
    let (start, mut operators) = (reader.original_position(), Vec::new());
    let mut scopes = vec![Scope { loop_start: None, waiting: Vec::new(), condition: None }];
    while !reader.eof() {
        let (operator, offset) = reader.read_with_offset()?;
        let (here, text) = (steps.len(), format!("{operator:?}"));
        let name = text.split(' ').next().unwrap_or_default();
        operators.push(operator.clone());
        let kind = if module[offset as usize] == VECTOR_PREFIX { vector_kind(name) } else { scalar_kind(name) };
        steps.push(Step { offset: offset - start, text: name.to_owned(), kind, next: Vec::new() });

        let (mut depths, mut falls_through) = (Vec::new(), true);
        match operator {
            Operator::Block { .. }
            | Operator::Loop { .. }
            | Operator::If { .. }
            | Operator::Try { .. }
            | Operator::TryTable { .. } => {
                let (loop_start, condition) = ((name == "Loop").then_some(here), (name == "If").then_some(here));
                scopes.push(Scope { loop_start, waiting: Vec::new(), condition });
            }
            Operator::Else => {
                if let Some(condition) = scopes.last_mut().and_then(|scope| scope.condition.take()) {
                    steps[condition].next.push(here + 1);
                }
                (depths, falls_through) = (vec![0], false);
            }
            Operator::End | Operator::Delegate { .. } => {
                let waiting =
                    scopes.pop().into_iter().flat_map(|scope| scope.waiting.into_iter().chain(scope.condition));
                waiting.for_each(|step| steps[step].next.push(here));
                falls_through = !scopes.is_empty();
            }
            Operator::Br { relative_depth } => (depths, falls_through) = (vec![relative_depth], false),
            Operator::BrIf { relative_depth } => depths.push(relative_depth),
            Operator::BrTable { targets } => {
                depths = targets.targets().chain([Ok(targets.default())]).collect::<Result<_, _>>()?;
                falls_through = false;
            }
            Operator::Return
            | Operator::Unreachable
            | Operator::ReturnCall { .. }
            | Operator::ReturnCallIndirect { .. } => {
                falls_through = false;
            }
            _ => {}
        }
        for depth in depths {
            match scopes.iter_mut().rev().nth(depth as usize) {
                Some(Scope { loop_start: Some(start), .. }) => steps[here].next.push(*start),
                Some(scope) => scope.waiting.push(here),
                None => {}
            }
        }
        steps[here].next.extend(falls_through.then_some(here + 1));
    }
    reader.finish()?;
    let loops = loops(&steps);
    for index in (0..steps.len()).filter(|&index| matches!(operators[index], Operator::I32Load { .. })) {
        if loops[index].is_some() && (reads_a_bound(&operators, &loops, index) || reads_an_address(&operators, index)) {
            steps[index].kind = Kind::Bookkeeping;
        }
    }
    Ok(steps)
}

/// Whether a load reads the same place every time round its loop.
fn reads_a_bound(operators: &[Operator], loops: &[Option<usize>], load: usize) -> bool {
    let mut in_loop = operators.iter().zip(loops).filter(|(_, group)| **group == loops[load]).map(|pair| pair.0);
    match operators[..load] {
        [.., Operator::I32Const { .. }] => true,
        [.., Operator::LocalGet { local_index: base }] => !in_loop.any(
            |it| matches!(*it, Operator::LocalSet { local_index } | Operator::LocalTee { local_index } if local_index == base),
        ),
        _ => false,
    }
}

/// Whether what a load reads goes, through additions and locals, into the address of a vector load.
fn reads_an_address(operators: &[Operator], load: usize) -> bool {
    // Which values on top of the stack, and which locals, come from the load.
    let (mut stack, mut locals) = (vec![true], HashSet::new());
    for operator in &operators[load + 1..] {
        match *operator {
            Operator::V128Load { .. } if stack.last() == Some(&true) => return true,
            Operator::I32Const { .. } => stack.push(false),
            Operator::LocalGet { local_index } => stack.push(locals.contains(&local_index)),
            Operator::I32Add | Operator::I32Shl => {
                let operands = [stack.pop(), stack.pop()];
                stack.push(operands.contains(&Some(true)));
            }
            Operator::LocalSet { local_index } | Operator::LocalTee { local_index } => {
                let value = stack.pop() == Some(true);
                _ = if value { locals.insert(local_index) } else { locals.remove(&local_index) };
                stack.extend(matches!(operator, Operator::LocalTee { .. }).then_some(value));
            }
            _ => stack.clear(),
        }
    }
    false
}

fn vector_kind(name: &str) -> Kind {
    match name {
        "V128Const" => Kind::VectorTrivial,
        "V128Load" | "V128Store" => Kind::VectorTransfer,
        _ if name.contains("Lane") || name == "V128Load32Zero" => Kind::Lane,
        _ => Kind::VectorWork,
    }
}

fn scalar_kind(name: &str) -> Kind {
    let has = |parts: &[&str]| parts.iter().any(|part| name.contains(part));
    match name {
        "Nop" => Kind::Padding,
        "End" | "Return" | "Drop" => Kind::Move,
        _ if has(&["Local", "Const"]) => Kind::Move,
        _ if has(&["Call", "MemoryCopy", "MemoryFill"]) => Kind::Call,
        _ if has(&["Load", "Store", "F32", "F64"]) => Kind::Element,
        _ => Kind::Bookkeeping,
    }
}
