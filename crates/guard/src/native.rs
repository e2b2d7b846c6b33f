//! Finds a function's bytes in an ELF, Mach-O or PE file, or in an archive of objects.

use crate::verdict::Step;
use crate::{Error, symbols, x86};
use object::read::archive::ArchiveFile;
use object::{
    Architecture, BinaryFormat, File, Object, ObjectSection, ObjectSymbol, SectionIndex, SectionKind, SymbolKind,
};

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
    if files.is_empty() { Err(Error::NotABinary("the archive holds no machine code".to_owned())) } else { Ok(files) }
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

    let section = files[place.file].section_by_index(place.section).map_err(not_a_binary)?;
    let later =
        all.iter().map(|symbol| symbol.1).filter(|other| (other.file, other.section) == (place.file, place.section));
    let size = if place.size > 0 {
        place.size
    } else {
        let ends = later.map(|other| other.address).filter(|&address| address > place.address);
        ends.min().unwrap_or(section.address().saturating_add(section.size())).saturating_sub(place.address)
    };
    let code = section.data_range(place.address, size).map_err(not_a_binary)?.filter(|code| !code.is_empty());
    let code = code.ok_or(Error::Unreadable { offset: 0, cause: "its bytes are not in the file".to_owned() })?;
    let start = place.address.wrapping_sub(section.address());
    let patched: Vec<u64> = section.relocations().filter_map(|(offset, _)| offset.checked_sub(start)).collect();
    Ok((name, x86::steps(code, &patched)?))
}
