//! Finds a function's bytes in an ELF, Mach-O or PE file, or in an archive of objects.

use crate::verdict::Step;
use crate::x86::Target;
use crate::{Error, symbols, x86};
use object::read::archive::ArchiveFile;
use object::{
    Architecture, BinaryFormat, File, Object, ObjectKind, ObjectSection, ObjectSymbol, Relocation, RelocationTarget,
    SectionIndex, SectionKind, SymbolKind,
};
use std::ops::Range;

#[derive(Clone, Copy)]
struct Place {
    file: usize,
    section: SectionIndex,
    address: u64,
    /// 0 where the format records none.
    size: u64,
}

impl PartialEq for Place {
    fn eq(&self, other: &Self) -> bool {
        (self.file, self.section, self.address) == (other.file, other.section, other.address)
    }
}

fn not_a_binary(error: object::Error) -> Error {
    Error::NotABinary(error.to_string().to_lowercase())
}

fn object_files(binary: &[u8]) -> Result<Vec<File<'_>>, Error> {
    let Ok(archive) = ArchiveFile::parse(binary) else {
        return Ok(vec![File::parse(binary).map_err(not_a_binary)?]);
    };
    let mut files = Vec::new();
    for member in archive.members() {
        // A Rust library also holds metadata, which is no object file.
        files.extend(File::parse(member.and_then(|member| member.data(binary)).map_err(not_a_binary)?).ok());
    }
    if files.is_empty() {
        Err(Error::NotABinary("the archive holds no x86-64 code; for wasm, give one of its object files".to_owned()))
    } else {
        Ok(files)
    }
}

fn functions<'data>(file: &File<'data>, number: usize) -> Vec<(&'data str, Place)> {
    let function = |symbol: object::Symbol<'data, '_>| {
        let section = file.section_by_index(symbol.section_index()?).ok()?;
        let name = symbol.name().ok()?;
        let name = if file.format() == BinaryFormat::MachO { name.strip_prefix('_').unwrap_or(name) } else { name };
        // Hand-written assembly often leaves out a function's type.
        let is_function =
            symbol.kind() == SymbolKind::Text || (symbol.kind() == SymbolKind::Unknown && symbol.is_global());
        let place = Place { file: number, section: section.index(), address: symbol.address(), size: symbol.size() };
        (is_function && section.kind() == SectionKind::Text).then_some((name, place))
    };
    file.symbols().chain(file.dynamic_symbols()).filter_map(function).collect()
}

pub(crate) fn read(binary: &[u8], function: &str) -> Result<(String, Vec<Step>), Error> {
    let files = object_files(binary)?;
    if let Some(other) = files.iter().map(File::architecture).find(|&kind| kind != Architecture::X86_64) {
        return Err(Error::Architecture(format!("{other:?}")));
    }
    let all: Vec<_> = files.iter().enumerate().flat_map(|(number, file)| functions(file, number)).collect();
    let (name, place) = symbols::find(all.clone(), function)?;

    // gcc moves a function's unlikely blocks to another section, under this name.
    let colds: Vec<String> =
        all.iter().filter(|symbol| symbol.1 == place).map(|symbol| format!("{}.cold", symbol.0)).collect();
    let is_cold = |symbol: &&(&str, Place)| symbol.1.file == place.file && colds.iter().any(|cold| cold == symbol.0);
    let (file, starts) =
        (&files[place.file], Vec::from_iter(all.iter().map(|symbol| symbol.1).filter(|it| it.file == place.file)));
    let mut pieces: Vec<Piece> = Vec::new();
    for place in std::iter::once(place).chain(all.iter().find(is_cold).map(|symbol| symbol.1)) {
        let offset = pieces.iter().map(|piece| piece.code.len() as u64).sum();
        pieces.push(Piece::new(file, place, offset, &starts)?);
    }

    let target = |jump: Range<u64>, distance: u64| {
        let Some(piece) = pieces.iter().rfind(|piece| piece.offset <= jump.start) else { return Target::Unknown };
        let (section, address) = match piece.patches.iter().find(|patch| jump.contains(&patch.0)) {
            Some(&(_, Some(to))) => to,
            Some(_) => return Target::Function,
            None => {
                (piece.place.section, piece.place.address.wrapping_add(jump.end - piece.offset).wrapping_add(distance))
            }
        };
        // Until it is linked, each section counts its addresses from 0.
        let after = |place: &Place| {
            address
                .checked_sub(place.address)
                .filter(|_| place.section == section || file.kind() != ObjectKind::Relocatable)
        };
        let inside =
            |piece: &Piece| Some(piece.offset + after(&piece.place).filter(|&at| at < piece.code.len() as u64)?);
        match pieces.iter().find_map(inside) {
            Some(offset) => Target::Inside(offset),
            None if starts.iter().any(|start| after(start) == Some(0)) => Target::Function,
            None => Target::Unknown,
        }
    };
    Ok((name, x86::steps(&Vec::from_iter(pieces.iter().map(|piece| piece.code)), target)?))
}

/// A stretch of a function's code.
struct Piece<'data> {
    place: Place,
    /// The length of the pieces before it.
    offset: u64,
    code: &'data [u8],
    /// The offsets that the linker has yet to fill in, and where a jump there leads if that is in this file.
    patches: Vec<(u64, Option<(SectionIndex, u64)>)>,
}

impl<'data> Piece<'data> {
    fn new(file: &File<'data>, place: Place, offset: u64, starts: &[Place]) -> Result<Self, Error> {
        let section = file.section_by_index(place.section).map_err(not_a_binary)?;
        let later = starts.iter().filter(|other| other.section == place.section && other.address > place.address);
        let end = later.map(|other| other.address).min().unwrap_or(section.address().saturating_add(section.size()));
        let size = if place.size > 0 { place.size } else { end.saturating_sub(place.address) };
        let code = section.data_range(place.address, size).map_err(not_a_binary)?.filter(|code| !code.is_empty());
        let code = code.ok_or(Error::Unreadable { offset, cause: "its bytes are not in the file".to_owned() })?;

        let leads_to = |relocation: &Relocation| {
            let RelocationTarget::Symbol(symbol) = relocation.target() else { return None };
            let symbol = file.symbol_by_index(symbol).ok()?;
            // A jump counts from its own end, which is four bytes after the patch.
            Some((symbol.section_index()?, symbol.address().wrapping_add_signed(relocation.addend()).wrapping_add(4)))
        };
        let start = place.address.wrapping_sub(section.address());
        let patch = |(at, relocation): (u64, Relocation)| {
            Some((offset + at.checked_sub(start).filter(|&at| at < size)?, leads_to(&relocation)))
        };
        Ok(Self { place, offset, code, patches: section.relocations().filter_map(patch).collect() })
    }
}
