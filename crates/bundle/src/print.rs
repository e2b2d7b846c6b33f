//! Tokens as the shortest text that reads back the same.

use crate::Module;
use crate::sources::Sources;
use proc_macro2::{Delimiter, Spacing, Span, TokenStream, TokenTree};
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

/// Past this column, a space becomes a line break, which costs nothing and spares the contest's editor.
const LINE_BYTES: usize = 120;
/// Pairs of marks that would run together into another token.
const OPERATORS: [&str; 23] = [
    "&&", "<<", "<-", "->", "=>", "==", "<=", ">=", "!=", "::", "..", ".=", "//", "/*", "+=", "-=", "*=", "/=", "%=",
    "^=", "&=", "|=", "##",
];

pub struct Printed {
    pub text: String,
    /// How many of its characters are the contents of included files.
    pub data: usize,
    /// The offset of each token, and where it came from.
    origins: Vec<(usize, Span)>,
    /// The end of each token that is not a bracket.
    leaf_ends: Vec<usize>,
    line_start: usize,
    last: Option<TokenTree>,
}

/// CodinGame is reported to count these, of which a character above U+FFFF takes two.
fn utf16_units(text: &str) -> usize {
    text.encode_utf16().count()
}

impl Printed {
    pub fn new(program: TokenStream) -> Self {
        let mut printed = Self {
            text: String::new(),
            data: 0,
            origins: Vec::new(),
            leaf_ends: Vec::new(),
            line_start: 0,
            last: None,
        };
        printed.stream(program);
        printed.text.push('\n');
        printed
    }

    pub fn characters(&self) -> usize {
        utf16_units(&self.text)
    }

    /// The origin of the token at this byte, or of the nearest one after it that the bundler did not make up.
    pub fn span_at(&self, offset: usize) -> Option<Span> {
        let from = self.origins.partition_point(|&(start, _)| start < offset);
        self.origins[from..].iter().map(|&(_, span)| span).find(|span| !span.byte_range().is_empty())
    }

    /// The numbers of the tokens in these bytes, not counting brackets.
    pub fn leaves_at(&self, bytes: Range<usize>) -> Range<usize> {
        let first = self.leaf_ends.partition_point(|&end| end <= bytes.start);
        first..self.leaf_ends.partition_point(|&end| end <= bytes.end).max(first + 1)
    }

    pub fn modules(&self, sources: &Sources) -> Vec<Module> {
        let mut sizes = BTreeMap::<&str, usize>::new();
        let mut end = self.text.len();
        for &(start, span) in self.origins.iter().rev() {
            if let Some(file) = sources.file_of(span) {
                *sizes.entry(&file.module).or_default() += utf16_units(&self.text[start..end]);
                end = start;
            }
        }
        let mut modules =
            Vec::from_iter(sizes.into_iter().map(|(name, characters)| Module { name: name.to_owned(), characters }));
        modules.sort_by_key(|module| Reverse(module.characters));
        modules
    }

    fn stream(&mut self, tokens: TokenStream) {
        for token in tokens {
            let TokenTree::Group(group) = token else {
                self.leaf(token);
                continue;
            };
            let [open, close] = match group.delimiter() {
                Delimiter::Parenthesis => ["(", ")"],
                Delimiter::Bracket => ["[", "]"],
                Delimiter::Brace => ["{", "}"],
                Delimiter::None => [" ", " "],
            };
            self.push(open, group.span_open());
            self.stream(group.stream());
            self.push(close, group.span_close());
        }
    }

    fn leaf(&mut self, token: TokenTree) {
        let text = token.to_string();
        if self.last.as_ref().is_some_and(|last| needs_space(last, &text)) {
            let is_full = self.text.len() - self.line_start > LINE_BYTES;
            self.text.push(if is_full { '\n' } else { ' ' });
            self.line_start = if is_full { self.text.len() } else { self.line_start };
        }
        let is_included = || token.span().source_text().is_some_and(|source| source.starts_with("include_"));
        if matches!(token, TokenTree::Literal(_)) && is_included() {
            self.data += utf16_units(&text);
        }
        self.push(&text, token.span());
        self.leaf_ends.push(self.text.len());
        self.last = Some(token);
    }

    fn push(&mut self, text: &str, span: Span) {
        self.origins.push((self.text.len(), span));
        self.text.push_str(text);
        self.last = None;
    }
}

fn needs_space(last: &TokenTree, next: &str) -> bool {
    // Edition 2021 reserves a word right before a quote or `#`.
    let is_wordy = next.starts_with(|first: char| !first.is_ascii_punctuation() || "_'\"#".contains(first));
    match last {
        TokenTree::Punct(mark) => {
            let joins = |pair: &&str| pair.strip_prefix(mark.as_char()).is_some_and(|second| next.starts_with(second));
            mark.spacing() == Spacing::Alone && OPERATORS.iter().any(joins)
        }
        TokenTree::Literal(literal) => is_wordy || next == "." && literal.to_string().ends_with('.'),
        _ => is_wordy,
    }
}
