//! Tokens alone do not tell `Cell { x }` from `if a == MAX { x }`, so fields are labelled in the syntax tree.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident};
use syn::visit_mut::{self, VisitMut};

pub const LABEL: &str = "__field_";

/// Puts the label before each field's name outside macros, and writes `Cell { x }` out as `Cell { x: x }`.
pub fn label(mut program: syn::File) -> TokenStream {
    Labeller.visit_file_mut(&mut program);
    program.into_token_stream()
}

struct Labeller;

fn label_name(name: &mut Ident) {
    if !name.to_string().starts_with("r#") {
        *name = format_ident!("{LABEL}{name}", span = name.span());
    }
}

impl VisitMut for Labeller {
    fn visit_member_mut(&mut self, member: &mut syn::Member) {
        if let syn::Member::Named(name) = member {
            label_name(name);
        }
    }

    fn visit_field_mut(&mut self, field: &mut syn::Field) {
        field.ident.iter_mut().for_each(label_name);
        visit_mut::visit_field_mut(self, field);
    }

    fn visit_field_value_mut(&mut self, field: &mut syn::FieldValue) {
        field.colon_token.get_or_insert_default();
        visit_mut::visit_field_value_mut(self, field);
    }

    fn visit_field_pat_mut(&mut self, field: &mut syn::FieldPat) {
        field.colon_token.get_or_insert_default();
        visit_mut::visit_field_pat_mut(self, field);
    }
}
