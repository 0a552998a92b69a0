//! The source keeps to the manual's layout, no file imports itself by way of others, and a type's name has one meaning.

use std::collections::{BTreeMap, BTreeSet};

use syn::visit::Visit;
use syn::{Item, UseTree};

/// A module's path below the crate, such as `["engine", "decide"]`.
type Module = Vec<String>;

/// Collects every path that a file names, tests left out.
#[derive(Default)]
struct Paths(Vec<Vec<String>>);

fn leaves(tree: &UseTree, prefix: &[String]) -> Vec<Vec<String>> {
    let below = |name: &syn::Ident| [prefix, &[name.to_string()]].concat();
    match tree {
        UseTree::Path(path) => leaves(&path.tree, &below(&path.ident)),
        UseTree::Name(name) if name.ident != "self" => vec![below(&name.ident)],
        UseTree::Rename(rename) => vec![below(&rename.ident)],
        UseTree::Group(group) => group.items.iter().flat_map(|item| leaves(item, prefix)).collect(),
        UseTree::Name(_) | UseTree::Glob(_) => vec![prefix.to_vec()],
    }
}

impl Visit<'_> for Paths {
    fn visit_item(&mut self, item: &Item) {
        match item {
            Item::Use(import) => self.0.extend(leaves(&import.tree, &[])),
            Item::Mod(_) => {}
            Item::Fn(function) if function.attrs.iter().any(|attribute| attribute.path().is_ident("test")) => {}
            _ => syn::visit::visit_item(self, item),
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            self.0.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        }
        syn::visit::visit_path(self, path);
    }

    /// `pub(super)` imports nothing.
    fn visit_visibility(&mut self, _: &syn::Visibility) {}
}

struct Sources(BTreeMap<Module, syn::File>);

impl Sources {
    fn read() -> Sources {
        let files = walkdir::WalkDir::new("src").into_iter().map(|entry| entry.unwrap().into_path());
        let parsed = files.filter(|path| path.extension().is_some_and(|extension| extension == "rs")).map(|path| {
            let names = path.with_extension("");
            let names = names.iter().skip(1).map(|name| name.to_str().unwrap().to_owned());
            let module = names.filter(|name| name != "mod" && name != "lib").collect();
            (module, syn::parse_file(&std::fs::read_to_string(path).unwrap()).unwrap())
        });
        Sources(parsed.collect())
    }

    /// The file that defines what `path` names, as seen from `module`. A re-export is followed to its source.
    fn resolve(&self, module: &Module, path: &[String]) -> Module {
        let Some((first, rest)) = path.split_first() else { return module.clone() };
        let child = [module, std::slice::from_ref(first)].concat();
        match first.as_str() {
            "crate" => self.resolve(&Vec::new(), rest),
            "super" => self.resolve(&module[..module.len() - 1].to_vec(), rest),
            _ if self.0.contains_key(&child) => self.resolve(&child, rest),
            _ => {
                let imports = self.0[module].items.iter().filter_map(|item| match item {
                    Item::Use(import) => Some(leaves(&import.tree, &[])),
                    _ => None,
                });
                let source = imports.flatten().find(|import| import[0] != *first && import.last() == Some(first));
                source.map_or(module.clone(), |source| self.resolve(module, &[&source[..], rest].concat()))
            }
        }
    }

    /// For each file, the others that it uses.
    fn imports(&self) -> BTreeMap<Module, BTreeSet<Module>> {
        let imports_of = |(module, file): (&Module, &syn::File)| {
            let mut paths = Paths::default();
            paths.visit_file(file);
            let used = paths.0.iter().map(|path| self.resolve(module, path)).filter(|used| used != module);
            (module.clone(), used.collect())
        };
        self.0.iter().map(imports_of).collect()
    }
}

fn module(path: &str) -> Module {
    path.split("::").map(str::to_owned).collect()
}

/// The imports that lie on a circle, as "a -> b".
fn circles(imports: &BTreeMap<Module, BTreeSet<Module>>) -> Vec<String> {
    let leads_to = |start: &Module, goal: &Module| {
        let (mut seen, mut next) = (BTreeSet::new(), vec![start]);
        while let Some(module) = next.pop() {
            next.extend(imports[module].iter().filter(|used| seen.insert(*used)));
        }
        seen.contains(goal)
    };
    let all = imports.iter().flat_map(|(module, used)| used.iter().map(move |used| (module, used)));
    let on_circle = all.filter(|(module, used)| leads_to(used, module));
    on_circle.map(|(module, used)| format!("{} -> {}", module.join("::"), used.join("::"))).collect()
}

#[test]
fn no_file_imports_itself_by_way_of_others() {
    let mut imports = Sources::read().imports();
    let found = circles(&imports);
    assert!(found.is_empty(), "move what these files share to one that both can import:\n{}", found.join("\n"));

    imports.get_mut(&module("syntax::document::node")).unwrap().insert(module("engine::decide::object"));
    assert!(
        circles(&imports).contains(&"syntax::document::node -> engine::decide::object".into()),
        "a circle would go unnoticed"
    );
}

/// The table in the manual: each folder of `src`, with those that it may use.
fn layout() -> BTreeMap<String, Vec<String>> {
    let page = std::fs::read_to_string("docs/development.md").unwrap();
    let section = page.split("## Layout").nth(1).unwrap().split("\n## ").next().unwrap();
    let names = |cell: &str| Vec::from_iter(cell.split('`').skip(1).step_by(2).map(String::from));
    let rows = section.lines().filter(|row| row.starts_with("| `")).map(|row| Vec::from_iter(row.split('|')));
    rows.map(|cells| (names(cells[1]).remove(0), names(cells[3]))).collect()
}

/// The imports that the table does not allow, as "a -> b". `lib.rs`, `main.rs` and `harness.rs` may use anything.
fn forbidden(imports: &BTreeMap<Module, BTreeSet<Module>>) -> Vec<String> {
    let layout = layout();
    let mut found = Vec::new();
    for (module, used) in imports {
        let Some(allowed) = module.first().and_then(|folder| layout.get(folder)) else { continue };
        for other in used {
            if other.first().is_none_or(|folder| *folder != module[0] && !allowed.contains(folder)) {
                found.push(format!("{} -> {}", module.join("::"), other.join("::")));
            }
        }
    }
    found
}

#[test]
fn the_manual_names_every_folder() {
    let entries = std::fs::read_dir("src").unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let folders = entries.filter(|name| !["lib.rs", "main.rs", "harness.rs"].contains(&name.as_str()));
    assert_eq!(BTreeSet::from_iter(folders), layout().into_keys().collect());
}

#[test]
fn each_folder_uses_only_those_that_the_manual_allows() {
    let mut imports = Sources::read().imports();
    assert_eq!(forbidden(&imports), [""; 0]);

    imports.get_mut(&module("webhook::server")).unwrap().insert(module("scan::report"));
    assert_eq!(forbidden(&imports), ["webhook::server -> scan::report"]);
}

#[test]
fn no_two_types_have_one_name() {
    let mut modules_by_name = BTreeMap::<String, Vec<String>>::new();
    for (module, file) in Sources::read().0 {
        if module.iter().any(|name| name.ends_with("tests")) {
            continue;
        }
        for item in &file.items {
            let name = match item {
                Item::Struct(item) => &item.ident,
                Item::Enum(item) => &item.ident,
                Item::Trait(item) => &item.ident,
                Item::Type(item) => &item.ident,
                _ => continue,
            };
            modules_by_name.entry(name.to_string()).or_default().push(module.join("::"));
        }
    }
    assert_eq!(modules_by_name["Verdict"], ["engine::model::verdict"]);
    modules_by_name.retain(|_, modules| modules.len() > 1);
    assert!(modules_by_name.is_empty(), "give each a name that says what it is: {modules_by_name:#?}");
}
