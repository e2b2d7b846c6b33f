//! Small questions about tokens.

use proc_macro2::{Group, Ident, Spacing, Span, TokenStream, TokenTree};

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

/// The text between the braces of a format string, such as `name:>width$`.
pub fn placeholders(text: &str) -> impl Iterator<Item = &str> {
    text.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0))
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty())
}
