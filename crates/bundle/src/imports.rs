//! `use` trees taken apart into one import a name, and put together again.

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::UseTree;

#[derive(Clone)]
pub struct Import {
    /// Its attributes, its visibility and `use`, and then `::` if the path starts so.
    pub head: TokenStream,
    pub path: Vec<Ident>,
    /// The name that it binds. A glob has none.
    pub name: Option<Ident>,
}

impl Import {
    pub fn split(head: &TokenStream, tree: &UseTree) -> Vec<Self> {
        let leaf = |last: &Ident, name: &Ident| {
            vec![Self { head: head.clone(), path: vec![last.clone()], name: Some(name.clone()) }]
        };
        match tree {
            UseTree::Name(syn::UseName { ident }) => leaf(ident, ident),
            UseTree::Rename(syn::UseRename { ident, rename, .. }) => leaf(ident, rename),
            UseTree::Glob(_) => vec![Self { head: head.clone(), path: Vec::new(), name: None }],
            UseTree::Group(group) => group.items.iter().flat_map(|tree| Self::split(head, tree)).collect(),
            UseTree::Path(syn::UsePath { ident, tree, .. }) => {
                let mut imports = Self::split(head, tree);
                for import in &mut imports {
                    import.path.insert(0, ident.clone());
                    import.name.iter_mut().filter(|name| *name == "self").for_each(|name| *name = ident.clone());
                }
                imports
            }
        }
    }

    pub fn join(imports: &[&Self]) -> TokenStream {
        let statements = imports.chunk_by(|a, b| a.head.to_string() == b.head.to_string()).map(|imports| {
            let (head, tree) = (&imports[0].head, tree(imports, 0));
            quote!(#head #tree;)
        });
        statements.collect()
    }
}

/// The imports agree on the first `depth` segments.
fn tree(imports: &[&Import], depth: usize) -> TokenStream {
    let goes_on = |import: &Import| depth + usize::from(import.name.is_some()) < import.path.len();
    let branches = imports.chunk_by(|a, b| goes_on(a) && goes_on(b) && a.path[depth] == b.path[depth]).map(|branch| {
        match (branch[0].path.get(depth), &branch[0].name) {
            (Some(segment), _) if goes_on(branch[0]) => {
                let rest = tree(branch, depth + 1);
                quote!(#segment::#rest)
            }
            (Some(last), Some(name))
                if last == name || depth > 0 && last == "self" && branch[0].path[depth - 1] == *name =>
            {
                quote!(#last)
            }
            (Some(last), Some(name)) => quote!(#last as #name),
            _ => quote!(*),
        }
    });
    match &Vec::from_iter(branches)[..] {
        [only] if imports[0].path.get(depth).is_none_or(|segment| segment != "self") => only.clone(),
        branches => quote!({ #(#branches),* }),
    }
}
