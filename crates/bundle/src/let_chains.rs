//! `if a && let b = c`, which edition 2021 lacks, as nested `if`s.

use quote::quote;
use syn::visit_mut::{self, VisitMut};
use syn::{BinOp, Expr, ExprBinary, ExprIf, ExprWhile};

pub struct Unchain;

impl VisitMut for Unchain {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        visit_mut::visit_expr_mut(self, expr);
        let nested = match &*expr {
            Expr::If(ExprIf { attrs, cond, then_branch, else_branch: None, .. }) if is_chain(cond) => {
                let nested = links(cond).iter().rfold(quote!(#then_branch), |inner, link| quote!({ if #link #inner }));
                // It stays an `if`, as it may follow an `else`.
                quote!(#(#attrs)* if true #nested)
            }
            // The `else` runs outside the chain, where its names and borrows have ended.
            Expr::If(ExprIf { attrs, cond, then_branch, else_branch: Some((_, otherwise)), .. }) if is_chain(cond) => {
                let option = quote!(::std::option::Option);
                let nested = links(cond).iter().rfold(
                    quote!(#option::Some(#then_branch)),
                    |inner, link| quote!(if #link { #inner } else { #option::None }),
                );
                quote!(#(#attrs)* if let #option::Some(_value) = { let _value = #nested; _value } { _value } else #otherwise)
            }
            Expr::While(ExprWhile { attrs, label, cond, body, .. }) if is_chain(cond) => {
                let nested =
                    links(cond).iter().rfold(quote!(#body; continue), |inner, link| quote!(if #link { #inner }));
                quote!(#(#attrs)* #label loop { #nested break })
            }
            _ => return,
        };
        *expr = syn::parse2(nested.clone()).unwrap_or(Expr::Verbatim(nested));
    }
}

fn links(condition: &Expr) -> Vec<&Expr> {
    match condition {
        Expr::Binary(ExprBinary { left, op: BinOp::And(_), right, .. }) => [links(left), vec![right]].concat(),
        _ => vec![condition],
    }
}

fn is_chain(condition: &Expr) -> bool {
    let links = links(condition);
    links.len() > 1 && links.iter().any(|link| matches!(link, Expr::Let(_)))
}
