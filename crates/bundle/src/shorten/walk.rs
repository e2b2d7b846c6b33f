//! One walk over every use of a name, in code and in format strings, that serves both to list and to replace them.

use super::fields::LABEL;
use crate::tokens::{
    ends_with_pair, ident, is_punct, is_word, list, names_in_format, opens_macro, opens_unknown_macro, regroup,
    starts_with_pair, string_value, words,
};
use proc_macro2::{Delimiter, Ident, Literal, TokenStream, TokenTree};

/// The macros of `std` that format, by the number of arguments before the string.
const FORMATTERS: [&[&str]; 2] = [
    &["format", "format_args", "print", "println", "eprint", "eprintln", "panic", "unreachable"],
    &["write", "writeln", "assert", "debug_assert"],
];

/// These cannot be mistaken for one another, so each has spellings of its own.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Method,
    Field,
    Macro,
    /// The `name` of `$name`.
    Metavariable,
    Other,
    /// A macro may give it any role, so it has one spelling in all.
    Any,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Name {
    pub role: Role,
    pub text: String,
}

pub struct Use {
    pub name: Name,
    /// The number of the function, or other outermost item, that it is in.
    pub item: usize,
    /// The number of its token, not counting brackets.
    pub leaf: usize,
    pub doubt: Option<Doubt>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Doubt {
    /// It is in a string that a macro may or may not format.
    Format,
    /// A macro may make a field or a method of it.
    Role,
}

pub fn uses(program: &TokenStream) -> Vec<Use> {
    let mut walk = Walk { spellings: &[], uses: Vec::new(), item: 0, leaf: 0 };
    walk.block(program.clone(), Block::TOP);
    walk.uses
}

/// Takes a spelling for each of the [`uses`].
pub fn respell(program: &TokenStream, spellings: &[String]) -> TokenStream {
    Walk { spellings, uses: Vec::new(), item: 0, leaf: 0 }.block(program.clone(), Block::TOP)
}

#[derive(Clone, Copy)]
struct Block {
    /// It holds items, and is not within a function.
    is_outermost: bool,
    holds_methods: bool,
    in_macro: bool,
    /// It is in a macro, and may not be an ordinary expression.
    is_obscure: bool,
    format_argument: Option<usize>,
}

impl Block {
    const TOP: Self =
        Self { is_outermost: true, holds_methods: false, in_macro: false, is_obscure: false, format_argument: None };

    /// The block in the brackets after these tokens, which start at the start of an item or a statement.
    fn inner(self, head: &[TokenTree], delimiter: Delimiter) -> Self {
        let keyword = head.iter().find(|token| ["fn", "impl", "trait", "mod"].iter().any(|word| is_word(token, word)));
        let opens = |word| delimiter == Delimiter::Brace && keyword.is_some_and(|keyword| is_word(keyword, word));
        let holds_methods = opens("impl") || opens("trait");
        let formats = |names: &&[&str]| matches!(head, [.., name, _] if names.iter().any(|known| is_word(name, known)));
        Self {
            is_outermost: self.is_outermost && (holds_methods || opens("mod")),
            holds_methods,
            in_macro: self.in_macro || opens_macro(head),
            is_obscure: self.is_obscure || opens_unknown_macro(head) || self.in_macro && delimiter == Delimiter::Brace,
            format_argument: FORMATTERS.iter().position(formats).filter(|_| opens_macro(head)),
        }
    }

    fn role(self, before: &[TokenTree], after: &[TokenTree], name: &str) -> Role {
        let is_type = |token: &TokenTree| is_punct(token, '>') || token.to_string().starts_with(char::is_uppercase);
        let is_after_dot = before.last().is_some_and(|last| is_punct(last, '.')) && !ends_with_pair(before, ['.', '.']);
        let is_method = match before {
            [.., last] if is_word(last, "fn") => self.holds_methods,
            [.., owner, _, _] if ends_with_pair(before, [':', ':']) => {
                is_type(owner) && !name.starts_with(char::is_uppercase)
            }
            _ if is_after_dot => {
                starts_with_pair(after, [':', ':'])
                    || matches!(after, [TokenTree::Group(group), ..] if group.delimiter() == Delimiter::Parenthesis)
            }
            _ => false,
        };
        match after {
            _ if before.last().is_some_and(|last| is_punct(last, '$')) => Role::Metavariable,
            _ if is_method => Role::Method,
            _ if is_after_dot || name.starts_with(LABEL) => Role::Field,
            [bang, TokenTree::Group(_), ..] if is_punct(bang, '!') => Role::Macro,
            _ => Role::Other,
        }
    }
}

struct Walk<'a> {
    spellings: &'a [String],
    uses: Vec<Use>,
    item: usize,
    leaf: usize,
}

impl Walk<'_> {
    fn block(&mut self, tokens: TokenStream, block: Block) -> TokenStream {
        let (tokens, mut output, mut start) = (list(tokens), Vec::new(), 0);
        for (at, token) in tokens.iter().enumerate() {
            let (before, after) = (&tokens[..at], &tokens[at + 1..]);
            output.push(match token {
                TokenTree::Group(group) => {
                    regroup(group, self.block(group.stream(), block.inner(&before[start..], group.delimiter())))
                }
                TokenTree::Ident(name) if !is_lifetime_or_fragment(before, name) => {
                    let text = name.to_string();
                    let role = block.role(before, after, &text);
                    let doubt = (block.is_obscure && role == Role::Other).then_some(Doubt::Role);
                    ident(&self.spell(role, text.trim_start_matches(LABEL), doubt), name.span()).into()
                }
                TokenTree::Literal(_) if block.in_macro => {
                    let argument = before.iter().filter(|token| is_punct(token, ',')).count();
                    let is_first = before.last().is_none_or(|last| is_punct(last, ','));
                    self.string(token, is_first && block.format_argument == Some(argument))
                }
                _ => token.clone(),
            });
            self.leaf += usize::from(!matches!(token, TokenTree::Group(_)));
            if ends_item(token, after.first()) {
                start = at + 1;
                self.item += usize::from(block.is_outermost);
            }
        }
        output.into_iter().collect()
    }

    fn string(&mut self, token: &TokenTree, is_format: bool) -> TokenTree {
        let text = string_value(token).unwrap_or_default();
        let (mut respelled, mut done) = (String::new(), 0);
        for name in names_in_format(&text) {
            respelled += &text[done..name.start];
            done = name.end;
            respelled += &self.spell(Role::Other, &text[name], (!is_format).then_some(Doubt::Format));
        }
        respelled += &text[done..];
        let mut literal = Literal::string(&respelled);
        literal.set_span(token.span());
        if respelled == text { token.clone() } else { literal.into() }
    }

    fn spell(&mut self, role: Role, text: &str, doubt: Option<Doubt>) -> String {
        let spelling = self.spellings.get(self.uses.len()).map_or(text, String::as_str);
        self.uses.push(Use { name: Name { role, text: text.to_owned() }, item: self.item, leaf: self.leaf, doubt });
        spelling.to_owned()
    }
}

/// Whether the word after these tokens is like that in `'a` or the last in `$name:path`.
fn is_lifetime_or_fragment(before: &[TokenTree], word: &Ident) -> bool {
    const FRAGMENTS: &str = "block expr ident item lifetime literal meta pat path stmt tt ty vis";
    before.last().is_some_and(|last| is_punct(last, '\''))
        || matches!(before, [.., dollar, _, colon] if is_punct(dollar, '$') && is_punct(colon, ':'))
            && words(FRAGMENTS).any(|fragment| word == fragment)
}

/// Braces also come in the middle of an item, as in `Board<{ SIDE }>`.
fn ends_item(token: &TokenTree, next: Option<&TokenTree>) -> bool {
    let goes_on = next.is_some_and(|next| match next {
        TokenTree::Ident(word) => word == "else" || word == "as",
        _ => !is_punct(next, '#'),
    });
    is_punct(token, ';')
        || matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace && !goes_on)
}
