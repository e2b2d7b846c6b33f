//! The macros that read files or the environment, neither of which the judge has.

use crate::crates::Crate;
use crate::pack;
use crate::sources::Sources;
use crate::tokens::{arguments, is_punct, string_value};
use proc_macro2::{Group, Ident, Literal, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use std::path::PathBuf;

pub struct Embedder<'a> {
    pub owner: &'a Crate,
    pub sources: &'a mut Sources,
}

/// Stands in for a macro that failed, so that it is an error only if the bot uses it.
pub fn failure(name: &Ident, cause: &str) -> TokenStream {
    quote_spanned!(name.span()=> compile_error!(#cause))
}

impl Embedder<'_> {
    /// The value of `name!(input)`, if it is such a macro.
    pub fn value(&mut self, name: &Ident, input: &Group) -> Option<TokenStream> {
        let located = |mut literal: Literal| {
            literal.set_span(name.span());
            literal.into_token_stream()
        };
        let value = match name.to_string().as_str() {
            "include_str" | "env" => self.string(name, input).map(|text| located(Literal::string(&text))),
            "include_bytes" => self.path(input).and_then(|path| {
                Ok(pack::bytes(&self.sources.bytes(&path).map_err(|error| error.to_string())?, name.span()))
            }),
            "option_env" => {
                let value = self.string(&Ident::new("env", name.span()), input).ok()?;
                Ok(quote!(::std::option::Option::Some(#value)))
            }
            _ => return None,
        };
        Some(value.unwrap_or_else(|cause| failure(name, &cause)))
    }

    /// The file that a macro's input names.
    pub fn path(&mut self, input: &Group) -> Result<PathBuf, String> {
        let name = self.first_argument(input)?;
        Ok(self
            .sources
            .file_of(input.span())
            .map_or(name.clone().into(), |file| file.path.with_file_name("").join(name)))
    }

    fn first_argument(&mut self, input: &Group) -> Result<String, String> {
        self.argument(arguments(input).first().map_or(&[], Vec::as_slice))
    }

    fn argument(&mut self, tokens: &[TokenTree]) -> Result<String, String> {
        let unknown = || "a bundle needs a string, `concat!` or `env!` here".to_owned();
        match tokens {
            [.., TokenTree::Ident(name), bang, TokenTree::Group(input)] if is_punct(bang, '!') => {
                self.string(name, input)
            }
            [literal] => string_value(literal).ok_or_else(unknown),
            _ => Err(unknown()),
        }
    }

    fn string(&mut self, name: &Ident, input: &Group) -> Result<String, String> {
        match name.to_string().as_str() {
            "concat" => arguments(input).iter().map(|part| self.argument(part)).collect(),
            "include_str" => {
                self.path(input).and_then(|path| self.sources.text(&path).map_err(|error| error.to_string()))
            }
            "env" => match self.first_argument(input)?.as_str() {
                "CARGO_PKG_NAME" => Ok(self.owner.package.clone()),
                "CARGO_PKG_VERSION" => Ok(self.owner.version.clone()),
                "CARGO_MANIFEST_DIR" => Ok(self.owner.folder.components().as_path().display().to_string()),
                other => Err(format!("a bundle has no build script and no variable {other}")),
            },
            _ => Err(format!("a bundle cannot expand `{name}!` here")),
        }
    }
}
