//! Decodes x86-64 code into steps, and follows its control flow.

mod kinds;

use crate::Error;
use crate::verdict::{Kind, Step};
use iced_x86::{Decoder, DecoderOptions, FlowControl, Formatter, Instruction, IntelFormatter};

/// Where a jump leads.
pub(crate) enum Target {
    /// To this offset of the function.
    Inside(u64),
    /// To another function.
    Function,
    /// To code with no name, which may be a part of this function.
    Unknown,
}

/// `pieces` are the function's parts. Offsets count through them, one after another. `target` is
/// given the offsets that a jump covers, and how far it jumps as the bytes stand.
pub(crate) fn steps(
    pieces: &[&[u8]],
    target: impl Fn(std::ops::Range<u64>, u64) -> Target,
) -> Result<Vec<Step>, Error> {
    let (mut instructions, mut ends) = (Vec::<Instruction>::new(), Vec::new());
    for piece in pieces {
        let start = instructions.last().map_or(0, Instruction::next_ip);
        instructions.extend(Decoder::with_ip(64, piece, start, DecoderOptions::NONE));
        ends.push(instructions.len());
    }
    let unreadable = |at: &Instruction, cause: &str| Error::Unreadable { offset: at.ip(), cause: cause.to_owned() };
    let mut formatter = IntelFormatter::new();
    formatter.options_mut().set_hex_prefix("0x");
    formatter.options_mut().set_hex_suffix("");
    formatter.options_mut().set_branch_leading_zeros(false);

    let mut steps = Vec::new();
    for (index, instruction) in instructions.iter().enumerate() {
        if instruction.is_invalid() {
            return Err(unreadable(instruction, "the bytes there are no instruction"));
        }
        let mut step =
            Step { offset: instruction.ip(), text: String::new(), kind: Kind::Bookkeeping, next: Vec::new() };
        formatter.format(instruction, &mut step.text);
        match instruction.flow_control() {
            flow @ (FlowControl::ConditionalBranch | FlowControl::UnconditionalBranch) => {
                let distance = instruction.near_branch_target().wrapping_sub(instruction.next_ip());
                match target(instruction.ip()..instruction.next_ip(), distance) {
                    Target::Inside(offset) => {
                        let to = instructions.binary_search_by_key(&offset, Instruction::ip);
                        step.next.push(to.map_err(|_| unreadable(instruction, "it jumps into an instruction"))?);
                    }
                    Target::Unknown if flow == FlowControl::ConditionalBranch => {
                        return Err(unreadable(instruction, "it goes on in code that has no name; do not strip it"));
                    }
                    Target::Function | Target::Unknown => step.kind = Kind::Call,
                }
            }
            FlowControl::IndirectBranch if instruction.is_ip_rel_memory_operand() => step.kind = Kind::Call,
            // A jump table could lead to any step that nothing falls into.
            FlowControl::IndirectBranch => {
                step.next.extend((1..instructions.len()).filter(|&to| !falls_through(&instructions[to - 1])));
            }
            FlowControl::Call | FlowControl::IndirectCall => step.kind = Kind::Call,
            _ => {}
        }
        if falls_through(instruction) && !ends.contains(&(index + 1)) {
            step.next.push(index + 1);
        }
        steps.push(step);
    }
    kinds::assign(&instructions, &mut steps);
    Ok(steps)
}

fn falls_through(instruction: &Instruction) -> bool {
    use FlowControl::{Exception, IndirectBranch, Interrupt, Return, UnconditionalBranch};
    !matches!(instruction.flow_control(), UnconditionalBranch | IndirectBranch | Return | Interrupt | Exception)
}
