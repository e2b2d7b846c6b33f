//! Sorts x86-64 instructions into the kinds that the rules know.

use crate::verdict::{Kind, Step, loops};
use iced_x86::{FlowControl, Instruction, InstructionInfoFactory, Mnemonic, OpAccess, OpKind, Register};
use std::collections::{HashMap, HashSet};

/// Where an instruction reads or writes memory.
#[derive(Clone, Copy, PartialEq)]
enum Memory {
    None,
    /// A fixed place on the stack, or a constant.
    Local,
    Data,
}

struct Function<'a> {
    instructions: &'a [Instruction],
    steps: &'a [Step],
    loops: Vec<Option<usize>>,
    /// The registers that each loop changes.
    changed: HashMap<usize, HashSet<Register>>,
    /// Without a frame pointer, rbp may point anywhere.
    has_frame: bool,
    /// Whether it has sign masks or scalar floats, and no whole vectors in memory.
    looks_scalar: bool,
}

/// Gives every step its kind, but for the calls, which have theirs.
pub(super) fn assign(instructions: &[Instruction], steps: &mut [Step]) {
    let has_frame = instructions.iter().take(4).any(|it| {
        it.mnemonic() == Mnemonic::Mov && it.op0_register() == Register::RBP && it.op1_register() == Register::RSP
    });
    let (loops, changed) = (loops(steps), HashMap::new());
    let mut function = Function { instructions, steps, loops, changed, has_frame, looks_scalar: false };
    let moves_a_vector = |it: &Instruction| function.memory(it) == Memory::Data && it.memory_size().size() >= 16;
    let hints_at_scalars = |it: &Instruction| function.memory(it) == Memory::Local || is_scalar_float(&name(it));
    function.looks_scalar = instructions.iter().any(hints_at_scalars) && !instructions.iter().any(moves_a_vector);
    for (index, instruction) in instructions.iter().enumerate() {
        if let Some(group) = function.loops[index] {
            function.changed.entry(group).or_default().extend(written(instruction));
        }
    }
    let kinds: Vec<Kind> = (0..instructions.len()).map(|index| function.kind(index)).collect();
    steps.iter_mut().zip(kinds).filter(|(step, _)| step.kind != Kind::Call).for_each(|(step, kind)| step.kind = kind);
}

fn registers(instruction: &Instruction) -> impl Iterator<Item = Register> {
    let operands = (0..instruction.op_count()).filter(|&operand| instruction.op_kind(operand) == OpKind::Register);
    operands.map(|operand| instruction.op_register(operand))
}

fn written(instruction: &Instruction) -> Vec<Register> {
    let mut factory = InstructionInfoFactory::new();
    let used = factory.info(instruction).used_registers().iter();
    used.filter(|used| !matches!(used.access(), OpAccess::Read | OpAccess::CondRead))
        .map(|used| used.register().full_register())
        .collect()
}

/// The mnemonic, without the `v` of AVX.
fn name(instruction: &Instruction) -> String {
    format!("{:?}", instruction.mnemonic()).to_lowercase().trim_start_matches('v').to_owned()
}

fn is_scalar_float(name: &str) -> bool {
    let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix));
    // Integer instructions start with p, and their `sd` means signed doublewords.
    !starts(&["p", "broadcast"])
        && (["ss", "sd", "sh"].iter().any(|end| name.ends_with(end)) || starts(&["cvtss", "cvtsd", "cvttss", "cvttsd"]))
}

fn address(instruction: &Instruction) -> [Register; 2] {
    [instruction.memory_base(), instruction.memory_index()].map(Register::full_register)
}

/// Whether the last two operands are one register, as in the idioms for all zeros and all ones.
fn has_one_source(instruction: &Instruction) -> bool {
    let sources =
        instruction.op_count().checked_sub(2).map(|first| [first, first + 1].map(|it| instruction.op_register(it)));
    sources.is_some_and(|[a, b]| a == b && a != Register::None)
}

impl Function<'_> {
    fn memory(&self, instruction: &Instruction) -> Memory {
        if instruction.is_string_instruction() {
            return Memory::Data;
        }
        if instruction.mnemonic() == Mnemonic::Lea || !instruction.op_kinds().any(|kind| kind == OpKind::Memory) {
            return Memory::None;
        }
        match address(instruction) {
            [Register::RSP | Register::RIP | Register::None, Register::None] => Memory::Local,
            [Register::RBP, Register::None] if self.has_frame => Memory::Local,
            _ => Memory::Data,
        }
    }

    fn kind(&self, index: usize) -> Kind {
        let instruction = &self.instructions[index];
        let is_move = match instruction.mnemonic() {
            Mnemonic::Nop | Mnemonic::Int3 | Mnemonic::Endbr64 => return Kind::Padding,
            Mnemonic::Xchg if has_one_source(instruction) => return Kind::Padding,
            Mnemonic::Ret | Mnemonic::Vzeroupper | Mnemonic::Push | Mnemonic::Pop | Mnemonic::Leave => {
                return Kind::Move;
            }
            Mnemonic::Mov | Mnemonic::Movzx | Mnemonic::Movsx | Mnemonic::Movsxd => true,
            Mnemonic::Xor => has_one_source(instruction),
            _ => false,
        };
        match self.memory(instruction) {
            _ if registers(instruction).any(|it| it.is_vector_register() || it.is_k()) => self.vector_kind(index),
            _ if registers(instruction).any(Register::is_st) => Kind::Element,
            Memory::Data if self.reads_a_bound(index) || self.reads_an_address(index) => Kind::Bookkeeping,
            Memory::Data => Kind::Element,
            _ if is_move => Kind::Move,
            _ => Kind::Bookkeeping,
        }
    }

    fn vector_kind(&self, index: usize) -> Kind {
        let instruction = &self.instructions[index];
        let is_data = self.memory(instruction) == Memory::Data;
        let name = &*name(instruction);
        let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix));
        // A float's sign is changed, and one of two floats chosen, by the same instructions as four are.
        let serves_scalars_too =
            starts(&["andp", "andnp", "orp", "xorp", "blendv"]) && registers(instruction).all(Register::is_xmm);

        if matches!(name, "movd" | "movq" | "movw" | "movlps" | "movhps" | "movlpd" | "movhpd" | "movss" | "movsd") {
            // A counter or a constant may be put in a vector, to be broadcast or to shift by.
            let is_lane = (is_data && !self.is_broadcast(index)) || instruction.op0_register().is_gpr();
            if is_lane { Kind::Lane } else { Kind::VectorTrivial }
        } else if is_scalar_float(name) {
            Kind::Element
        } else if starts(&["pinsr", "pextr", "insertps", "extractps"]) {
            Kind::Lane
        } else if starts(&["movap", "movup", "movdq", "movnt", "lddqu", "kmov"]) {
            if is_data { Kind::VectorTransfer } else { Kind::VectorTrivial }
        } else if (starts(&["pxor", "xorp", "pcmpeq"]) && has_one_source(instruction))
            || (serves_scalars_too && self.looks_scalar)
        {
            Kind::VectorTrivial
        } else {
            Kind::VectorWork
        }
    }

    /// Before AVX, a broadcast from memory is a load of one lane and then a shuffle.
    fn is_broadcast(&self, index: usize) -> bool {
        let loaded = self.instructions[index].op0_register();
        let first_use = self.instructions[index + 1..].iter().find(|later| registers(later).any(|it| it == loaded));
        first_use.is_some_and(|it| match it.mnemonic() {
            Mnemonic::Shufps | Mnemonic::Pshufd => it.op1_register() == loaded && it.immediate8() == 0,
            Mnemonic::Unpcklpd | Mnemonic::Punpcklqdq | Mnemonic::Movlhps => has_one_source(it),
            _ => false,
        })
    }

    /// Whether it only reads memory, and the same place every time round its loop.
    fn reads_a_bound(&self, index: usize) -> bool {
        let instruction = &self.instructions[index];
        let only_reads = instruction.op0_kind() == OpKind::Register || instruction.mnemonic() == Mnemonic::Cmp;
        let changed = self.loops[index].and_then(|group| self.changed.get(&group));
        only_reads && changed.is_some_and(|changed| !address(instruction).iter().any(|it| changed.contains(it)))
    }

    /// Whether what it reads becomes the address of a vector, or of a jump.
    fn reads_an_address(&self, index: usize) -> bool {
        let jumps = |instruction: &Instruction| instruction.flow_control() == FlowControl::IndirectBranch;
        let first = &self.instructions[index];
        if jumps(first) {
            return true;
        }
        let holder = first.op0_register().full_register();
        let mut open: Vec<_> =
            self.steps[index].next.iter().map(|&next| (next, holder)).filter(|_| holder.is_gpr()).collect();
        let mut seen = HashSet::new();
        while let Some((index, holder)) = open.pop() {
            if !seen.insert((index, holder)) {
                continue;
            }
            let instruction = &self.instructions[index];
            let is_address = address(instruction).contains(&holder);
            let is_operand = |operand| instruction.op_register(operand).full_register() == holder;
            if (is_address && instruction.memory_size().size() >= 16) || (jumps(instruction) && is_operand(0)) {
                return true;
            }
            let passes_on = match instruction.mnemonic() {
                Mnemonic::Lea => is_address,
                Mnemonic::Mov | Mnemonic::Movsxd => is_operand(1),
                Mnemonic::Add | Mnemonic::Shl => is_operand(0) || is_operand(1),
                _ => false,
            };
            let heir = Some(instruction.op0_register().full_register()).filter(|heir| passes_on && heir.is_gpr());
            let holders = heir.into_iter().chain((!written(instruction).contains(&holder)).then_some(holder));
            open.extend(holders.flat_map(|holder| self.steps[index].next.iter().map(move |&next| (next, holder))));
        }
        false
    }
}
