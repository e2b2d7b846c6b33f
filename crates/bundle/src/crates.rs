//! Which crates go into a bundle, with which features.
//!
//! Cargo's own answer will not do: it writes a lock file, downloads what a bundle leaves out, and turns on every
//! feature that any member of the workspace wants.

use crate::Error;
use crate::cargo::{Cargo, Dependency, Package, Target};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

const USUAL_BIN: &str = "bot";

pub struct Plan {
    /// Each comes after those that it depends on, so the binary is last.
    pub crates: Vec<Crate>,
    pub bin: String,
    pub features_off: Vec<String>,
    pub manifests: Vec<PathBuf>,
}

pub struct Crate {
    pub package: String,
    pub version: String,
    pub folder: PathBuf,
    pub target: Target,
    pub features: BTreeSet<String>,
    /// The module at the top of the bundle that holds it. The binary has none.
    pub module: Option<String>,
    /// The modules of its dependencies, by the names that it calls them.
    pub libraries: BTreeMap<String, String>,
    pub outsiders: Vec<Outsider>,
}

/// A dependency that cannot be bundled. It is an error only if the bot uses it.
pub struct Outsider {
    pub name: String,
    pub package: String,
    pub advice: String,
}

pub fn plan(folder: &Path, bin: Option<&str>) -> Result<Plan, Error> {
    let (mut cargo, root) = Cargo::open(folder)?;
    let bin = choose_bin(&cargo.packages[root], bin)?.clone();
    let mut graph = Graph::default();
    graph.add(&mut cargo, root)?;
    bin.required_features.iter().try_for_each(|feature| graph.enable(&mut cargo, root, feature))?;

    let mut features_off = Vec::new();
    for feature in cargo.packages[root].features.get("default").cloned().unwrap_or_default() {
        let mut wider = graph.clone();
        wider.enable(&mut cargo, root, &feature)?;
        if wider.outsiders() == graph.outsiders() { graph = wider } else { features_off.push(feature) }
    }

    let mut order = Vec::new();
    graph.sort(root, &mut BTreeSet::new(), &mut order);
    let modules = name_modules(&cargo, &order);
    let libraries = order.iter().filter_map(|&package| {
        let library = graph.describe(&cargo, package, cargo.packages[package].library()?, &modules);
        Some(Crate { module: Some(modules[&package].clone()), ..library })
    });
    let mut crates = Vec::from_iter(libraries);
    let mut program = graph.describe(&cargo, root, &bin, &modules);
    program.libraries.extend(cargo.packages[root].library().map(|own| (own.name.clone(), modules[&root].clone())));
    crates.push(program);
    let manifests = order.iter().map(|&package| cargo.packages[package].manifest_path.clone());
    Ok(Plan { crates, bin: bin.name, features_off, manifests: manifests.chain(cargo.workspace_files()).collect() })
}

fn choose_bin<'a>(package: &'a Package, wanted: Option<&str>) -> Result<&'a Target, Error> {
    let named = |name: &str| package.bins().find(|bin| bin.name == name);
    let names = Vec::from_iter(package.bins().map(|bin| bin.name.as_str()));
    let usual = || {
        let only = names.first().copied().filter(|_| names.len() == 1);
        let in_usual_file = package.bins().find(|bin| bin.src_path.ends_with("src/bin/bot.rs"));
        named(USUAL_BIN).or(in_usual_file).or_else(|| named(package.default_run.as_deref().or(only)?))
    };
    wanted.map_or_else(usual, named).ok_or_else(|| {
        Error::Manifest(match names[..] {
            [] => format!("{} has no binary; write the bot in src/bin/bot.rs or src/main.rs", package.name),
            _ => format!(
                "{} has no binary named {}; choose one of these with --bin: {}",
                package.name,
                wanted.unwrap_or(USUAL_BIN),
                names.join(", ")
            ),
        })
    })
}

/// The underscores keep a library's module apart from the binary's own, and from another library of its name.
fn name_modules(cargo: &Cargo, packages: &[usize]) -> BTreeMap<usize, String> {
    let mut modules = BTreeMap::new();
    for &package in packages {
        let Some(library) = cargo.packages[package].library() else { continue };
        let mut name = format!("_{}", library.name);
        while modules.values().any(|taken| *taken == name) {
            name.push('_');
        }
        modules.insert(package, name);
    }
    modules
}

/// What is turned on in each package.
#[derive(Clone, Default)]
struct Graph(BTreeMap<usize, Enabled>);

#[derive(Clone, Default)]
struct Enabled {
    /// As the `[features]` table spells them: `name`, `dep:name`, `name/feature` or `name?/feature`.
    features: BTreeSet<String>,
    /// For an index into the package's dependencies, the library, or `None` for an outside crate.
    dependencies: BTreeMap<usize, Option<usize>>,
}

impl Graph {
    fn of(&mut self, package: usize) -> &mut Enabled {
        self.0.entry(package).or_default()
    }

    fn add(&mut self, cargo: &mut Cargo, package: usize) -> Result<(), Error> {
        self.of(package);
        self.link(cargo, package, |dependency| !dependency.optional)
    }

    fn link(&mut self, cargo: &mut Cargo, package: usize, wanted: impl Fn(&Dependency) -> bool) -> Result<(), Error> {
        for (index, dependency) in cargo.packages[package].dependencies.clone().into_iter().enumerate() {
            if !wanted(&dependency) || self.of(package).dependencies.contains_key(&index) {
                continue;
            }
            let library = cargo.library_for(&dependency)?;
            self.of(package).dependencies.insert(index, library);
            let Some(library) = library else { continue };
            self.add(cargo, library)?;
            let (weak, enabled) = (format!("{}?/", dependency.key()), self.of(package).features.clone());
            let waiting = enabled.iter().filter_map(|feature| feature.strip_prefix(&weak));
            let default = dependency.uses_default_features.then_some("default");
            for feature in dependency.features.iter().map(String::as_str).chain(default).chain(waiting) {
                self.enable(cargo, library, feature)?;
            }
        }
        Ok(())
    }

    fn enable(&mut self, cargo: &mut Cargo, package: usize, feature: &str) -> Result<(), Error> {
        if !self.of(package).features.insert(feature.to_owned()) {
            return Ok(());
        }
        if let Some(key) = feature.strip_prefix("dep:") {
            return self.link(cargo, package, |dependency| dependency.key() == key);
        }
        let Some((key, its_feature)) = feature.split_once('/') else {
            let implied = cargo.packages[package].features.get(feature).cloned().unwrap_or_default();
            return implied.iter().try_for_each(|feature| self.enable(cargo, package, feature));
        };
        let Package { dependencies, features, .. } = &cargo.packages[package];
        if dependencies.iter().any(|dependency| dependency.optional && dependency.key() == key) {
            let switch = if features.contains_key(key) { key.to_owned() } else { format!("dep:{key}") };
            self.enable(cargo, package, &switch)?;
        }
        for (index, library) in self.of(package).dependencies.clone() {
            let is_meant = cargo.packages[package].dependencies[index].key() == key.trim_end_matches('?');
            library.filter(|_| is_meant).map_or(Ok(()), |library| self.enable(cargo, library, its_feature))?;
        }
        Ok(())
    }

    fn outsiders(&self) -> usize {
        self.0.values().flat_map(|enabled| enabled.dependencies.values()).filter(|library| library.is_none()).count()
    }

    fn sort(&self, package: usize, seen: &mut BTreeSet<usize>, order: &mut Vec<usize>) {
        if seen.insert(package) {
            self.0[&package].dependencies.values().flatten().for_each(|&library| self.sort(library, seen, order));
            order.push(package);
        }
    }

    fn describe(&self, cargo: &Cargo, index: usize, target: &Target, modules: &BTreeMap<usize, String>) -> Crate {
        let (package, Enabled { features, dependencies }) = (&cargo.packages[index], &self.0[&index]);
        let (mut libraries, mut outsiders) = (BTreeMap::new(), Vec::new());
        for (&index, &library) in dependencies {
            let dependency = &package.dependencies[index];
            let name = dependency.name_in_code(library.and_then(|library| cargo.packages[library].library()));
            match library {
                Some(library) => _ = libraries.insert(name, modules[&library].clone()),
                None => {
                    let advice = advise(package, features, dependency);
                    outsiders.push(Outsider { name, package: dependency.name.clone(), advice });
                }
            }
        }
        Crate {
            package: package.name.clone(),
            version: package.version.clone(),
            folder: package.manifest_path.with_file_name(""),
            target: target.clone(),
            features: features.clone(),
            module: None,
            libraries,
            outsiders,
        }
    }
}

fn advise(user: &Package, enabled: &BTreeSet<String>, outsider: &Dependency) -> String {
    let switch = format!("dep:{}", outsider.key());
    match user.features.iter().find(|(name, implied)| enabled.contains(*name) && implied.contains(&switch)) {
        Some((name, _)) => format!("depend on {} with `default-features = false`, and without `{name}`", user.name),
        None if outsider.name == "bitply" => "depend on bitply-core or bitply-search instead".to_owned(),
        None => "only bitply's own libraries and path dependencies are bundled, and no procedural macros".to_owned(),
    }
}
