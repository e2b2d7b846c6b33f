//! Sorts x86-64 instructions into the kinds that the rules know.

use crate::Error;
use crate::verdict::{Kind, Step};
use iced_x86::{
    Decoder, DecoderOptions, FlowControl, Formatter, Instruction, InstructionInfoFactory, IntelFormatter, Mnemonic,
    OpAccess, OpKind, Register,
};

/// How far after a scalar load to look for its use as an address.
const ADDRESS_REACH: usize = 16;

/// `patched` has the offsets that the linker has yet to fill in.
pub(crate) fn steps(code: &[u8], patched: &[u64]) -> Result<Vec<Step>, Error> {
    let instructions: Vec<Instruction> = Decoder::new(64, code, DecoderOptions::NONE).into_iter().collect();
    let unreadable = |at: &Instruction, cause: &str| Error::Unreadable { offset: at.ip(), cause: cause.to_owned() };
    // Without a frame pointer, rbp may point anywhere.
    let has_frame = instructions.iter().take(4).any(|it| {
        it.mnemonic() == Mnemonic::Mov && it.op0_register() == Register::RBP && it.op1_register() == Register::RSP
    });
    let mut formatter = IntelFormatter::new();
    formatter.options_mut().set_hex_prefix("0x");
    formatter.options_mut().set_hex_suffix("");
    formatter.options_mut().set_branch_leading_zeros(false);

    let mut steps = Vec::new();
    for (index, instruction) in instructions.iter().enumerate() {
        if instruction.is_invalid() {
            return Err(unreadable(instruction, "the bytes there are no instruction"));
        }
        let mut kind = classify(&instructions[index..], has_frame);
        let mut next = Vec::new();
        let flow = instruction.flow_control();
        match flow {
            FlowControl::ConditionalBranch | FlowControl::UnconditionalBranch => {
                let target = instruction.near_branch_target();
                if target >= code.len() as u64
                    || patched.iter().any(|at| (instruction.ip()..instruction.next_ip()).contains(at))
                {
                    kind = Kind::Call;
                } else {
                    let target = instructions.binary_search_by_key(&target, Instruction::ip);
                    next.push(
                        target.map_err(|_| unreadable(instruction, "it jumps into the middle of an instruction"))?,
                    );
                }
            }
            FlowControl::IndirectBranch if instruction.is_ip_rel_memory_operand() => kind = Kind::Call,
            // A jump table could lead to any step that nothing falls into.
            FlowControl::IndirectBranch => {
                next.extend((1..instructions.len()).filter(|&step| !falls_through(&instructions[step - 1])));
            }
            _ => {}
        }
        if falls_through(instruction) && index + 1 < instructions.len() {
            next.push(index + 1);
        }
        let mut text = String::new();
        formatter.format(instruction, &mut text);
        steps.push(Step { offset: instruction.ip(), text, kind, next });
    }
    Ok(steps)
}

fn falls_through(instruction: &Instruction) -> bool {
    use FlowControl::{Exception, IndirectBranch, Interrupt, Return, UnconditionalBranch};
    !matches!(instruction.flow_control(), UnconditionalBranch | IndirectBranch | Return | Interrupt | Exception)
}

fn registers(instruction: &Instruction) -> impl Iterator<Item = Register> {
    let operands = (0..instruction.op_count()).filter(|&operand| instruction.op_kind(operand) == OpKind::Register);
    operands.map(|operand| instruction.op_register(operand))
}

/// Where an instruction reads or writes memory.
#[derive(Clone, Copy, PartialEq)]
enum Memory {
    None,
    /// A fixed place on the stack, or a constant.
    Local,
    Data,
}

fn memory(instruction: &Instruction, has_frame: bool) -> Memory {
    if instruction.is_string_instruction() {
        return Memory::Data;
    }
    if instruction.mnemonic() == Mnemonic::Lea || !instruction.op_kinds().any(|kind| kind == OpKind::Memory) {
        return Memory::None;
    }
    let base = instruction.memory_base();
    let is_fixed =
        matches!(base, Register::RSP | Register::RIP | Register::None) || (has_frame && base == Register::RBP);
    if is_fixed && instruction.memory_index() == Register::None { Memory::Local } else { Memory::Data }
}

/// The kind of the first of these instructions.
fn classify(onward: &[Instruction], has_frame: bool) -> Kind {
    let instruction = &onward[0];
    match instruction.mnemonic() {
        Mnemonic::Nop | Mnemonic::Int3 | Mnemonic::Endbr64 => return Kind::Padding,
        Mnemonic::Xchg if instruction.op0_register() == instruction.op1_register() => return Kind::Padding,
        Mnemonic::Call | Mnemonic::Syscall => return Kind::Call,
        Mnemonic::Ret | Mnemonic::Vzeroupper | Mnemonic::Push | Mnemonic::Pop | Mnemonic::Leave => return Kind::Move,
        _ => {}
    }
    let memory = memory(instruction, has_frame);
    if registers(instruction).any(|register| register.is_vector_register() || register.is_k()) {
        return classify_vector(instruction, memory);
    }
    let is_move =
        matches!(instruction.mnemonic(), Mnemonic::Mov | Mnemonic::Movzx | Mnemonic::Movsx | Mnemonic::Movsxd);
    let is_zeroing = instruction.mnemonic() == Mnemonic::Xor && has_one_source(instruction);
    match memory {
        _ if registers(instruction).any(Register::is_st) => Kind::Element,
        Memory::Data if is_counter_or_address(onward) => Kind::Bookkeeping,
        Memory::Data => Kind::Element,
        _ if is_move || is_zeroing => Kind::Move,
        _ => Kind::Bookkeeping,
    }
}

fn classify_vector(instruction: &Instruction, memory: Memory) -> Kind {
    let name = format!("{:?}", instruction.mnemonic()).to_lowercase();
    let name = name.strip_prefix('v').unwrap_or(&name);
    let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix));
    // Integer instructions start with p, and their `sd` means signed doublewords.
    let is_scalar_float = !starts(&["p", "broadcast"])
        && (["ss", "sd", "sh"].iter().any(|end| name.ends_with(end))
            || starts(&["cvtss", "cvtsd", "cvttss", "cvttsd"]));
    let is_narrow_move =
        matches!(name, "movd" | "movq" | "movw" | "movlps" | "movhps" | "movlpd" | "movhpd" | "movss" | "movsd");
    if is_narrow_move {
        // A counter or a constant may be put in a vector, to be broadcast or to shift by.
        let takes_out = instruction.op0_register().is_gpr();
        if memory == Memory::Data || takes_out { Kind::Lane } else { Kind::VectorTrivial }
    } else if is_scalar_float {
        Kind::Element
    } else if starts(&["pinsr", "pextr", "insertps", "extractps"]) {
        Kind::Lane
    } else if starts(&["movap", "movup", "movdq", "movnt", "lddqu", "kmov"]) {
        if memory == Memory::Data { Kind::VectorTransfer } else { Kind::VectorTrivial }
    } else if starts(&["pxor", "xorp", "pcmpeq"]) && has_one_source(instruction) {
        Kind::VectorTrivial
    } else {
        Kind::VectorWork
    }
}

/// Whether the last two operands are one register, as in the idioms for all zeros and all ones.
fn has_one_source(instruction: &Instruction) -> bool {
    let sources =
        instruction.op_count().checked_sub(2).map(|first| [first, first + 1].map(|it| instruction.op_register(it)));
    sources.is_some_and(|[a, b]| a == b && a != Register::None)
}

/// Whether a scalar read of memory is a loop's bound, or a pointer that is soon followed by a vector.
fn is_counter_or_address(onward: &[Instruction]) -> bool {
    let instruction = &onward[0];
    let is_word = instruction.memory_size().size() == 8;
    if instruction.mnemonic() == Mnemonic::Cmp {
        return is_word && instruction.memory_index() == Register::None && registers(instruction).count() == 1;
    }
    let loaded = instruction.op0_register();
    if instruction.mnemonic() != Mnemonic::Mov || !loaded.is_gpr64() {
        return false;
    }
    let mut factory = InstructionInfoFactory::new();
    for later in onward[1..].iter().take(ADDRESS_REACH) {
        if [later.memory_base(), later.memory_index()].contains(&loaded)
            && registers(later).any(Register::is_vector_register)
        {
            return true;
        }
        let used = factory.info(later).used_registers();
        if used.iter().any(|used| used.register().full_register() == loaded && used.access() == OpAccess::Write) {
            return false;
        }
    }
    false
}
