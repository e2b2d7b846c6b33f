//! Small questions about tokens.

use proc_macro2::{Group, Ident, Spacing, Span, TokenStream, TokenTree};
use std::ops::Range;

pub fn list(stream: TokenStream) -> Vec<TokenTree> {
    stream.into_iter().collect()
}

/// The name may be raw, as in `r#type`.
pub fn ident(name: &str, span: Span) -> Ident {
    name.strip_prefix("r#").map_or_else(|| Ident::new(name, span), |name| Ident::new_raw(name, span))
}

pub fn is_punct(token: &TokenTree, mark: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == mark)
}

pub fn is_word(token: &TokenTree, word: &str) -> bool {
    matches!(token, TokenTree::Ident(ident) if ident == word)
}

/// Whether two tokens are one operator, such as `::`.
pub fn is_pair(first: &TokenTree, second: &TokenTree, [left, right]: [char; 2]) -> bool {
    matches!(first, TokenTree::Punct(punct) if punct.as_char() == left && punct.spacing() == Spacing::Joint)
        && is_punct(second, right)
}

pub fn starts_with_pair(tokens: &[TokenTree], pair: [char; 2]) -> bool {
    matches!(tokens, [first, second, ..] if is_pair(first, second, pair))
}

pub fn ends_with_pair(tokens: &[TokenTree], pair: [char; 2]) -> bool {
    matches!(tokens, [.., first, second] if is_pair(first, second, pair))
}

/// Whether it is an identifier that is no keyword.
pub fn is_name(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Ident(_)) && syn::parse2::<Ident>(token.clone().into()).is_ok()
}

/// Whether a group after these tokens is a macro's input or definition.
pub fn opens_macro(before: &[TokenTree]) -> bool {
    match before {
        [.., name, bang] if is_punct(bang, '!') => is_name(name),
        [.., keyword, bang, _] => is_word(keyword, "macro_rules") && is_punct(bang, '!'),
        _ => false,
    }
}

/// Whether that macro may make anything of a name. The common ones of `std` take ordinary expressions.
pub fn opens_unknown_macro(before: &[TokenTree]) -> bool {
    const PLAIN: &str =
        "assert assert_eq assert_ne debug_assert eprint eprintln format matches panic print println vec write writeln";
    opens_macro(before) && !matches!(before, [.., name, _] if words(PLAIN).any(|plain| is_word(name, plain)))
}

pub fn regroup(group: &Group, content: impl IntoIterator<Item = TokenTree>) -> TokenTree {
    let mut new = Group::new(group.delimiter(), content.into_iter().collect());
    new.set_span(group.span());
    new.into()
}

/// The parts between commas.
pub fn arguments(group: &Group) -> Vec<Vec<TokenTree>> {
    let tokens = list(group.stream());
    tokens.split(|token| is_punct(token, ',')).filter(|part| !part.is_empty()).map(<[_]>::to_vec).collect()
}

pub fn string_value(token: &TokenTree) -> Option<String> {
    let TokenTree::Literal(literal) = token else { return None };
    let syn::Lit::Str(string) = syn::Lit::new(literal.clone()) else { return None };
    Some(string.value())
}

/// Visits every token that is not a group.
pub fn for_each_leaf(stream: TokenStream, visit: &mut impl FnMut(TokenTree)) {
    for token in stream {
        match token {
            TokenTree::Group(group) => for_each_leaf(group.stream(), visit),
            leaf => visit(leaf),
        }
    }
}

/// Where a format string names variables, as in `{name:>width$}`.
pub fn names_in_format(text: &str) -> Vec<Range<usize>> {
    let (mut names, mut at) = (Vec::new(), 0);
    while let Some(start) = text[at..].find('{').map(|brace| at + brace + 1) {
        if text[start..].starts_with('{') {
            at = start + 1;
            continue;
        }
        at = text[start..].find('}').map_or(text.len(), |brace| start + brace);
        let argument_end = text[start..at].find(':').map_or(at, |colon| start + colon);
        let ends = text[argument_end..at].match_indices('$').map(|(dollar, _)| argument_end + dollar);
        for end in [argument_end].into_iter().chain(ends) {
            let word = text[start..end].trim_end().rsplit(is_separator).next().unwrap_or_default();
            let (name, end) = (word.trim_start_matches(char::is_numeric), text[..end].trim_end().len());
            names.extend(syn::parse_str::<Ident>(name).ok().map(|_| end - name.len()..end));
        }
    }
    names
}

fn is_separator(letter: char) -> bool {
    !letter.is_alphanumeric() && letter != '_'
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_separator).filter(|word| !word.is_empty())
}
