//! Gives the commonest names the shortest spellings.

use super::names::Names;
use super::walk::{Doubt, Name, Role, Use};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

const LETTERS: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
/// Those that a spelling of up to three letters could hit, with the names that need no import.
const KEYWORDS: &str = "as do fn if in box dyn for gen let mod mut pub ref try use Eq Fn Ok Box Err Ord Vec std str";

/// A spelling for each use.
pub fn spell(uses: &[Use], names: &Names) -> Vec<String> {
    let mut taken = BTreeSet::from_iter(KEYWORDS.split(' ').map(str::to_owned));
    taken.extend(uses.iter().filter(|used| !names.replaceable.contains(&used.name)).map(|used| used.name.text.clone()));
    let is_tied = |name: &Name| name.role == Role::Any && names.replaceable.contains(name);
    let mut shared = assign(uses, is_tied, |spelling| spelling.len() == 1 || taken.contains(spelling));
    taken.extend(shared.values().cloned());
    for role in [Role::Method, Role::Field, Role::Metavariable, Role::Other] {
        let is_shared = |name: &Name| name.role == role && names.replaceable.contains(name) && !names.is_local(name);
        shared.extend(assign(uses, is_shared, |spelling| taken.contains(spelling)));
    }
    // A pattern would take these for the constants or variants that they are, even where they are not otherwise used.
    let capitalised =
        shared.iter().filter(|(name, _)| name.role == Role::Other && !name.text.starts_with(char::is_lowercase));
    taken.extend(capitalised.map(|(_, spelling)| spelling.clone()));

    let spell_item = |item: &[Use]| {
        let others = item.iter().filter(|used| used.name.role == Role::Other);
        let spared =
            BTreeSet::from_iter(item.iter().filter(|used| used.doubt == Some(Doubt::Format)).map(|used| &used.name));
        let mut in_item = BTreeSet::from_iter(others.filter_map(|used| shared.get(&used.name)));
        in_item.extend(spared.iter().map(|name| &name.text));
        let locals = assign(
            item,
            |name| names.is_local(name) && !spared.contains(name),
            |spelling| taken.contains(spelling) || in_item.contains(spelling),
        );
        Vec::from_iter(
            item.iter().map(|Use { name, .. }| locals.get(name).or(shared.get(name)).unwrap_or(&name.text).clone()),
        )
    };
    uses.chunk_by(|a, b| a.item == b.item).flat_map(spell_item).collect()
}

fn assign(
    uses: &[Use],
    is_wanted: impl Fn(&Name) -> bool,
    is_taken: impl Fn(&String) -> bool,
) -> BTreeMap<&Name, String> {
    let mut counts = BTreeMap::<_, usize>::new();
    uses.iter().filter(|used| is_wanted(&used.name)).for_each(|used| *counts.entry(&used.name).or_default() += 1);
    let mut names = Vec::from_iter(counts);
    names.sort_by_key(|&(_, count)| Reverse(count));
    names
        .into_iter()
        .map(|(name, _)| name)
        .zip((0..).map(nth_spelling).filter(|spelling| !is_taken(spelling)))
        .collect()
}

/// `a` to `Z`, then `aa` and so on.
fn nth_spelling(index: usize) -> String {
    let start = (index / LETTERS.len()).checked_sub(1).map(nth_spelling).unwrap_or_default();
    start + &LETTERS[index % LETTERS.len()..][..1]
}
