//! Reads crates into one tree. The binary is its root, and each library is a module there.

use crate::Error;
use crate::crates::Crate;
use crate::imports::Import;
use crate::let_chains::Unchain;
use crate::rewrite::Rewriter;
use crate::sources::{File, Sources};
use crate::tokens::{ident, list, string_value};
use crate::tree::{Kind, Node, ROOT, Tree};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use syn::ext::IdentExt;
use syn::visit_mut::VisitMut;
use syn::{Attribute, Item, ItemExternCrate, ItemMacro, ItemMod, Visibility};

/// The module that holds a library's exported macros. `#[macro_export]` would put them among the binary's names.
const EXPORTS: &str = "_macros";

pub fn load(crates: &[Crate], sources: &mut Sources) -> Result<Tree, Error> {
    let mut tree = Tree::new();
    for (index, owner) in crates.iter().enumerate() {
        let mut externs = BTreeMap::from([("alloc".to_owned(), vec!["std".to_owned()])]);
        externs
            .extend(owner.libraries.iter().map(|(name, module)| (name.clone(), vec!["crate".into(), module.clone()])));
        let tree = &mut tree;
        Loader { tree, sources, owner, index, externs, exports: None, open_files: Vec::new() }.load()?;
    }
    Ok(tree)
}

struct Loader<'a> {
    tree: &'a mut Tree,
    sources: &'a mut Sources,
    owner: &'a Crate,
    index: usize,
    /// The crates that every module can name, and their paths in the bundle.
    externs: BTreeMap<String, Vec<String>>,
    exports: Option<usize>,
    open_files: Vec<PathBuf>,
}

/// A module that is being read.
struct Scope {
    node: usize,
    name: String,
    /// Where `mod name;` looks.
    folder: PathBuf,
    /// Where `#[path]` starts.
    path_base: PathBuf,
    /// The `cfg` attributes on it and around it.
    conditions: TokenStream,
}

impl Loader<'_> {
    fn load(mut self) -> Result<(), Error> {
        let Crate { target, module, .. } = self.owner;
        let file = self.parse(&target.src_path, &target.name)?;
        let node = if let Some(module) = module {
            let node = self.add_module(ROOT, &file.attrs, &quote!(), &ident(module, Span::call_site()));
            let exports = ident(EXPORTS, Span::call_site());
            self.exports = Some(self.add_module(node, &[], &quote!(#[macro_use]), &exports));
            node
        } else {
            self.tree.nodes[ROOT].tokens = file.attrs.iter().map(ToTokens::to_token_stream).collect();
            ROOT
        };
        for item in &file.items {
            if let Item::ExternCrate(ItemExternCrate { ident, rename: Some((_, name)), .. }) = item {
                self.externs.insert(name.to_string(), self.path_of_crate(ident));
            }
        }
        let folder = target.src_path.with_file_name("");
        let scope = Scope { node, name: target.name.clone(), path_base: folder.clone(), folder, conditions: quote!() };
        self.add_items(&scope, file.items)
    }

    fn parse(&mut self, path: &Path, module: &str) -> Result<syn::File, Error> {
        let tokens =
            self.sources.tokens(File { path: path.to_owned(), module: module.to_owned(), owner: self.index })?;
        let tokens = Rewriter::new(self.owner, self.sources).rewrite(tokens, false);
        let file = tokens.and_then(|tokens| syn::parse2(tokens.into_iter().collect()));
        let mut file = file.map_err(|error| self.sources.error(&error, path))?;
        if self.owner.target.edition.as_str() > "2021" {
            Unchain.visit_file_mut(&mut file);
        }
        Ok(file)
    }

    fn add_items(&mut self, scope: &Scope, items: Vec<Item>) -> Result<(), Error> {
        let modules =
            items.iter().filter_map(|item| if let Item::Mod(module) = item { Some(&module.ident) } else { None });
        let mut externs = self.externs.clone();
        modules.for_each(|name| _ = externs.remove(&name.to_string()));
        for item in items {
            match item {
                Item::Mod(module) => self.add_submodule(scope, module)?,
                Item::Use(syn::ItemUse { attrs, vis, leading_colon, tree, .. }) => {
                    for mut import in Import::split(&import_head(&attrs, &vis), &tree) {
                        match import
                            .path
                            .first()
                            .and_then(|first| Some((first.span(), externs.get(&first.to_string())?)))
                        {
                            Some((span, path)) => _ = import.path.splice(..1, idents(path, span)),
                            None => leading_colon.to_tokens(&mut import.head),
                        }
                        self.tree.add_import(scope.node, import);
                    }
                }
                Item::ExternCrate(item) => self.add_extern_crate(scope, item),
                Item::Macro(item) if item.ident.is_some() => self.add_macro(scope, item),
                item => self.tree.add_item(scope.node, item),
            }
        }
        for (name, path) in externs {
            let hides =
                |node: &Node| node.name.as_ref() == Some(&name) && !matches!(node.kind, Kind::Definition | Kind::Macro);
            if !self.tree.children(scope.node).any(|(_, node)| hides(node)) {
                let (path, name) = (idents(&path, Span::call_site()), Some(ident(&name, Span::call_site())));
                self.tree.add_import(scope.node, Import { head: quote!(use), path, name });
            }
        }
        Ok(())
    }

    fn path_of_crate(&self, name: &Ident) -> Vec<String> {
        let own = || ["crate".to_owned()].into_iter().chain(self.owner.module.clone()).collect();
        let other = || self.externs.get(&name.to_string()).cloned().unwrap_or_else(|| vec![name.to_string()]);
        if name == "self" { own() } else { other() }
    }

    fn add_extern_crate(&mut self, scope: &Scope, ItemExternCrate { attrs, vis, ident, rename, .. }: ItemExternCrate) {
        let path = self.path_of_crate(&ident);
        let (macro_use, attrs): (Vec<_>, Vec<_>) =
            attrs.into_iter().partition(|attr| attr.path().is_ident("macro_use"));
        let is_outside = self.owner.outsiders.iter().any(|outsider| ident == outsider.name);
        let library =
            self.tree.children(ROOT).find(|(_, node)| node.name.as_ref() == path.get(1)).map(|(node, _)| node);
        match library.filter(|_| path.len() == 2 && !macro_use.is_empty()) {
            // The library comes earlier in the file, so its macros stay in scope from there on.
            Some(library) => {
                let head = &mut self.tree.nodes[library].tokens;
                *head = quote!(#[macro_use] #head);
            }
            None if is_outside && !macro_use.is_empty() => {
                self.tree.add(scope.node, Kind::Opaque, None, quote!(#(#attrs)* use #ident as _;));
            }
            None => {}
        }
        let (path, name) = (idents(&path, ident.span()), rename.map_or(ident, |(_, name)| name));
        if path != [name.clone()] {
            self.tree.add_import(scope.node, Import { head: import_head(&attrs, &vis), path, name: Some(name) });
        }
    }

    fn add_macro(&mut self, scope: &Scope, mut item: ItemMacro) {
        let name = item.ident.as_ref().map(ToString::to_string);
        let export = item.attrs.iter().position(|attribute| attribute.path().is_ident("macro_export"));
        let Some((export, exports)) = export.zip(self.exports) else {
            self.tree.add(scope.node, Kind::Macro, name, item.into_token_stream());
            return;
        };
        item.attrs.remove(export);
        let (outer, own) = (&scope.conditions, conditions(&item.attrs));
        self.tree.add(exports, Kind::Macro, name, quote!(#outer #item));
        let path = Vec::from_iter(item.ident.clone());
        let mut import = Import { head: quote!(#outer #own pub(crate) use), path, name: item.ident };
        self.tree.add_import(exports, import.clone());
        import.path.insert(0, ident(EXPORTS, Span::call_site()));
        self.tree.add_import(self.tree.nodes[exports].parent, import);
    }

    fn add_module(&mut self, parent: usize, attributes: &[Attribute], before: &TokenStream, name: &Ident) -> usize {
        let matters = |attribute: &&Attribute| {
            ["cfg", "allow", "expect", "macro_use"].iter().any(|name| attribute.path().is_ident(name))
        };
        let attributes = attributes.iter().filter(matters).map(|attribute| &attribute.meta);
        self.tree.add(parent, Kind::Module, Some(name.to_string()), quote!(#(#[#attributes])* #before mod #name))
    }

    fn add_submodule(&mut self, outer: &Scope, module: ItemMod) -> Result<(), Error> {
        let ItemMod { mut attrs, vis, ident, content, .. } = module;
        let (name, depth) = (format!("{}::{ident}", outer.name), self.open_files.len());
        let stem = ident.unraw().to_string();
        let path = path_attribute(&attrs).map(|path| outer.path_base.join(path));
        let (items, folder, path_base) = if let Some((_, items)) = content {
            let folder = path.unwrap_or_else(|| outer.folder.join(&stem));
            (items, folder.clone(), folder)
        } else {
            let (flat, nested) = (outer.folder.join(format!("{stem}.rs")), outer.folder.join(&stem).join("mod.rs"));
            let is_flat = path.is_none() && flat.is_file();
            let path = self.open(&ident, &path.map_or_else(|| vec![flat, nested], |path| vec![path]))?;
            let (file, beside) = (self.parse(&path, &name)?, path.with_file_name(""));
            attrs.extend(file.attrs);
            (file.items, if is_flat { beside.join(&stem) } else { beside.clone() }, beside)
        };
        let node = self.add_module(outer.node, &attrs, &vis.to_token_stream(), &ident);
        let conditions = TokenStream::from_iter([outer.conditions.clone(), conditions(&attrs)]);
        self.add_items(&Scope { node, name, folder, path_base, conditions }, items)?;
        self.open_files.truncate(depth);
        Ok(())
    }

    /// The one candidate that exists.
    fn open(&mut self, module: &Ident, candidates: &[PathBuf]) -> Result<PathBuf, Error> {
        let names = Vec::from_iter(candidates.iter().map(|path| path.display().to_string()));
        let found = Vec::from_iter(candidates.iter().filter_map(|path| Some((path, path.canonicalize().ok()?))));
        let cause = match &found[..] {
            [] => format!("the module {module} has no file; it would be {}", names.join(" or ")),
            [(_, real)] if self.open_files.contains(real) => format!("the module {module} contains itself"),
            [(path, real)] => {
                self.open_files.push(real.clone());
                return Ok(path.to_path_buf());
            }
            _ => format!("the module {module} has two files, {}", names.join(" and ")),
        };
        Err(Error::Source { place: self.sources.place(module.span()), cause })
    }
}

fn idents(path: &[String], span: Span) -> Vec<Ident> {
    path.iter().map(|segment| ident(segment, span)).collect()
}

/// A macro that is not exported can be passed on only within the crate, which is now the whole bundle.
fn import_head(attributes: &[Attribute], visibility: &Visibility) -> TokenStream {
    match visibility {
        Visibility::Public(_) => quote!(#(#attributes)* pub(crate) use),
        _ => quote!(#(#attributes)* #visibility use),
    }
}

fn conditions(attributes: &[Attribute]) -> TokenStream {
    let conditions =
        attributes.iter().filter(|attribute| attribute.path().is_ident("cfg")).map(|attribute| &attribute.meta);
    quote!(#(#[#conditions])*)
}

fn path_attribute(attributes: &[Attribute]) -> Option<String> {
    let attribute = attributes.iter().find(|attribute| attribute.path().is_ident("path"))?;
    string_value(list(attribute.meta.to_token_stream()).last()?)
}
