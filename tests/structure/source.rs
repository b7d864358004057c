//! Parses a crate into its modules, with what each declares and imports. The parser sees paths and
//! `use` lines, but not method calls or the inside of a macro call.

use std::collections::{BTreeMap, BTreeSet};

use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
use syn::{Attribute, Expr, ExprLit, Item, ItemMod, Lit, Meta, Token, UseTree, Visibility};

/// The parts of `a::b::C`. A module's own path starts below its crate.
type Path = Vec<String>;
/// Reads a file, given its path from the workspace's root.
type Read<'a> = &'a dyn Fn(&str) -> Option<String>;

/// The limit on a chain of re-exports, which ends the search when globs lead to each other.
const MAX_REEXPORTS: usize = 4;

pub struct Crate {
    pub folder: String,
    pub modules: BTreeMap<Path, Module>,
}

#[derive(Default)]
pub struct Module {
    pub file: String,
    /// The module of the enclosing file. It differs from this module's own path if this module is
    /// inline.
    pub file_module: Path,
    pub public_types: Vec<String>,
    declared: BTreeSet<String>,
    aliases: BTreeMap<String, Path>,
    globs: Vec<Path>,
    named: BTreeSet<Path>,
}

/// The result of resolving a path.
#[derive(Default)]
struct Found<'a> {
    /// The modules that re-export the name, and last the module that declares it or is it.
    modules: Vec<&'a Path>,
    is_module: bool,
}

impl Crate {
    pub fn load(folder: &str, root: &str, read: Read<'_>) -> Self {
        let mut loaded = Self { folder: folder.to_owned(), modules: BTreeMap::new() };
        let file = format!("{folder}/{root}");
        let source_folder = file.rsplit_once('/').unwrap().0;
        loaded.add_file(Path::new(), &file, source_folder, read);
        loaded
    }

    /// Every pair of a module and a module that it imports from.
    pub fn imports(&self) -> impl Iterator<Item = (&Path, &Path)> {
        self.modules.iter().flat_map(move |(from, module)| {
            let found = module.named.iter().filter_map(move |path| self.resolve(from, path, 0));
            found.flat_map(|found| found.modules).map(move |to| (from, to))
        })
    }

    fn add_file(&mut self, path: Path, file: &str, source_folder: &str, read: Read<'_>) {
        let text = read(file).unwrap_or_else(|| panic!("cannot read {file}"));
        let items = syn::parse_file(&text).unwrap_or_else(|error| panic!("{file}: {error}")).items;
        let module = Module { file: file.into(), file_module: path.clone(), ..Module::default() };
        self.add(path, module, &items, source_folder, read);
    }

    fn add(
        &mut self,
        path: Path,
        mut module: Module,
        items: &[Item],
        folder: &str,
        read: Read<'_>,
    ) {
        for item in items {
            let Item::Mod(ItemMod { attrs, ident, content, .. }) = item else {
                module.declare(item);
                module.visit_item(item);
                continue;
            };
            let child = [&path[..], &[ident.to_string()]].concat();
            match content {
                _ if is_test(attrs) => {}
                Some((_, items)) => {
                    let file = module.file.clone();
                    let file_module = module.file_module.clone();
                    self.add(
                        child,
                        Module { file, file_module, ..Module::default() },
                        items,
                        folder,
                        read,
                    );
                }
                None => {
                    let stem = format!("{folder}/{}", child.join("/"));
                    let plain = Some(format!("{stem}.rs")).filter(|file| read(file).is_some());
                    let beside = module.file.rsplit_once('/').unwrap().0;
                    let variant = first_variant(attrs).map(|name| format!("{beside}/{name}"));
                    let file = variant.or(plain).unwrap_or(format!("{stem}/mod.rs"));
                    self.add_file(child, &file, folder, read);
                }
            }
        }
        self.modules.insert(path, module);
    }

    /// Resolves a path, or returns `None` if it leads outside this crate.
    fn resolve<'a>(&'a self, from: &'a Path, path: &[String], depth: usize) -> Option<Found<'a>> {
        let mut found = Found { modules: vec![from], is_module: true };
        for part in path {
            let here = *found.modules.last()?;
            found = match part.as_str() {
                _ if !found.is_module => break,
                "self" => found,
                "crate" => self.module(&[])?,
                "super" => self.module(here.split_last()?.1)?,
                name => self.look_up(here, name, depth)?,
            };
        }
        Some(found)
    }

    fn module(&self, path: &[String]) -> Option<Found<'_>> {
        Some(Found { modules: vec![self.modules.get_key_value(path)?.0], is_module: true })
    }

    fn look_up<'a>(&'a self, here: &'a Path, name: &str, depth: usize) -> Option<Found<'a>> {
        let module = &self.modules[here];
        if let Some(child) = self.module(&[&here[..], &[name.to_owned()]].concat()) {
            return Some(child);
        }
        let mut found = match module.aliases.get(name) {
            _ if module.declared.contains(name) => Found::default(),
            _ if depth == MAX_REEXPORTS => return None,
            Some(path) => self.resolve(here, path, depth + 1).unwrap_or_default(),
            None => module.globs.iter().find_map(|glob| {
                let source = self.resolve(here, glob, depth + 1).filter(|found| found.is_module)?;
                self.look_up(source.modules.last()?, name, depth + 1)
            })?,
        };
        found.modules.insert(0, here);
        Some(found)
    }
}

fn is_test(attributes: &[Attribute]) -> bool {
    arguments(attributes, "cfg").any(|condition| condition.path().is_ident("test"))
}

/// The first file of a module that has one file for each operating system.
fn first_variant(attributes: &[Attribute]) -> Option<String> {
    arguments(attributes, "cfg_attr").find_map(|argument| {
        let path = argument.require_name_value().ok().filter(|pair| pair.path.is_ident("path"))?;
        let Expr::Lit(ExprLit { lit: Lit::Str(file), .. }) = &path.value else { return None };
        Some(file.value())
    })
}

fn arguments(attributes: &[Attribute], name: &str) -> impl Iterator<Item = Meta> {
    let named = attributes.iter().filter(move |attribute| attribute.path().is_ident(name));
    let parse = Punctuated::<Meta, Token![,]>::parse_terminated;
    named.filter_map(move |attribute| attribute.parse_args_with(parse).ok()).flatten()
}

impl Module {
    fn declare(&mut self, item: &Item) {
        let (name, type_visibility) = match item {
            Item::Struct(item) if !is_test(&item.attrs) => (&item.ident, Some(&item.vis)),
            Item::Enum(item) if !is_test(&item.attrs) => (&item.ident, Some(&item.vis)),
            Item::Trait(item) if !is_test(&item.attrs) => (&item.ident, Some(&item.vis)),
            Item::Type(item) if !is_test(&item.attrs) => (&item.ident, Some(&item.vis)),
            Item::Fn(item) => (&item.sig.ident, None),
            Item::Const(item) => (&item.ident, None),
            Item::Static(item) => (&item.ident, None),
            _ => return,
        };
        self.declared.insert(name.to_string());
        if let Some(Visibility::Public(_)) = type_visibility {
            self.public_types.push(name.to_string());
        }
    }

    fn add_use(&mut self, prefix: &[String], tree: &UseTree) {
        let join = |part: &syn::Ident| [prefix, &[part.to_string()]].concat();
        let (path, alias) = match tree {
            UseTree::Path(part) => {
                self.add_use(&join(&part.ident), &part.tree);
                return;
            }
            UseTree::Group(part) => {
                part.items.iter().for_each(|branch| self.add_use(prefix, branch));
                return;
            }
            UseTree::Glob(_) => (prefix.to_vec(), None),
            UseTree::Name(part) if part.ident == "self" => {
                (prefix.to_vec(), prefix.last().cloned())
            }
            UseTree::Name(part) => (join(&part.ident), Some(part.ident.to_string())),
            UseTree::Rename(part) => (join(&part.ident), Some(part.rename.to_string())),
        };
        self.named.insert(path.clone());
        match alias {
            Some(alias) => {
                self.aliases.insert(alias, path);
            }
            None => self.globs.push(path),
        }
    }
}

impl Visit<'_> for Module {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        if !is_test(&item.attrs) {
            self.add_use(&[], &item.tree);
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            self.named
                .insert(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        }
        visit::visit_path(self, path);
    }
}
