//! What `cargo metadata` says of packages. Nothing here writes into one, not even a lock file.

use crate::Error;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use toml::{Table, Value};

const MANIFEST: &str = "Cargo.toml";
const LOCK_FILE: &str = "Cargo.lock";

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
    workspace_root: PathBuf,
}

#[derive(Clone, Deserialize)]
pub struct Package {
    pub name: String,
    pub version: String,
    pub manifest_path: PathBuf,
    pub dependencies: Vec<Dependency>,
    pub targets: Vec<Target>,
    pub features: BTreeMap<String, Vec<String>>,
    pub default_run: Option<String>,
}

#[derive(Clone, Deserialize)]
pub struct Dependency {
    pub name: String,
    rename: Option<String>,
    kind: Option<String>,
    source: Option<String>,
    req: String,
    path: Option<PathBuf>,
    pub optional: bool,
    pub uses_default_features: bool,
    pub features: Vec<String>,
}

#[derive(Clone, Deserialize)]
pub struct Target {
    pub name: String,
    kind: Vec<String>,
    pub src_path: PathBuf,
    pub edition: String,
    #[serde(default, rename = "required-features")]
    pub required_features: Vec<String>,
}

impl Package {
    pub fn library(&self) -> Option<&Target> {
        self.targets.iter().find(|target| target.kind.iter().any(|kind| ["lib", "rlib", "dylib"].contains(&&**kind)))
    }

    pub fn bins(&self) -> impl Iterator<Item = &Target> {
        self.targets.iter().filter(|target| target.kind == ["bin"])
    }
}

impl Dependency {
    /// Its name in the manifest and in features.
    pub fn key(&self) -> &str {
        self.rename.as_ref().unwrap_or(&self.name)
    }

    /// Its name in code, given its library.
    pub fn name_in_code(&self, library: Option<&Target>) -> String {
        self.rename.as_ref().or(library.map(|target| &target.name)).unwrap_or(&self.name).replace('-', "_")
    }

    /// The table that asks for it from git or a registry, with no features.
    fn declaration(&self) -> Table {
        let mut table = Table::from_iter([("default-features".to_owned(), Value::from(false))]);
        let mut set = |key: &str, value: &str| table.insert(key.to_owned(), value.into());
        match self.source.as_deref().and_then(|source| source.strip_prefix("git+")) {
            Some(source) => {
                // Within a checkout, `#` adds the commit that the rest already leads to.
                let source = source.split_once('#').map_or(source, |(request, _)| request);
                let (address, reference) = source.split_once('?').unwrap_or((source, ""));
                set("git", address);
                reference.split_once('=').and_then(|(key, value)| set(key, &value.replace("%2F", "/")))
            }
            None => set("version", &self.req),
        };
        table
    }
}

/// The packages that have been seen so far. A package is known by its index.
pub struct Cargo {
    pub packages: Vec<Package>,
    /// Cargo runs here, to find the user's configuration.
    folder: PathBuf,
    workspace: PathBuf,
    fetched: BTreeMap<(String, Option<String>), usize>,
}

impl Cargo {
    /// Also gives the package in the folder.
    pub fn open(folder: &Path) -> Result<(Self, usize), Error> {
        let folder = if folder.ends_with(MANIFEST) { folder.parent().unwrap_or(folder) } else { folder };
        let folder = std::path::absolute(folder.join(".")).map_err(Error::io("find the current folder"))?;
        let manifest = folder.join(MANIFEST);
        fs::metadata(&manifest).map_err(Error::io(format!("read {}", manifest.display())))?;
        let Metadata { mut packages, workspace_root } = metadata(&folder, &manifest, &["--no-deps"])?;
        packages.iter_mut().for_each(keep_normal_dependencies);
        let mut cargo = Self { packages, folder, workspace: workspace_root, fetched: BTreeMap::new() };
        let package = cargo.package_at(&manifest)?;
        Ok((cargo, package))
    }

    pub fn workspace_files(&self) -> [PathBuf; 2] {
        [MANIFEST, LOCK_FILE].map(|name| self.workspace.join(name))
    }

    /// The library that a dependency means, if it is bitply's or the user's own. Any other is an outside crate.
    pub fn library_for(&mut self, dependency: &Dependency) -> Result<Option<usize>, Error> {
        let package = match &dependency.path {
            Some(folder) => self.package_at(&folder.join(MANIFEST))?,
            None if dependency.name.starts_with("bitply-") => self.fetch(dependency)?,
            None => return Ok(None),
        };
        Ok(self.packages[package].library().map(|_| package))
    }

    fn position(&self, manifest: &Path) -> Option<usize> {
        let manifest = manifest.canonicalize().ok()?;
        self.packages.iter().position(|package| package.manifest_path.canonicalize().is_ok_and(|path| path == manifest))
    }

    fn package_at(&mut self, manifest: &Path) -> Result<usize, Error> {
        if self.position(manifest).is_none() {
            self.packages.extend(metadata(&self.folder, manifest, &["--no-deps"])?.packages);
            self.packages.iter_mut().for_each(keep_normal_dependencies);
        }
        self.position(manifest).ok_or_else(|| {
            Error::Manifest(format!("{} is a workspace with no crate; give a member's folder", manifest.display()))
        })
    }

    /// Has cargo find a package for a temporary crate that has the user's lock file and patches.
    fn fetch(&mut self, dependency: &Dependency) -> Result<usize, Error> {
        let key = (dependency.name.clone(), dependency.source.clone());
        if let Some(&package) = self.fetched.get(&key) {
            return Ok(package);
        }
        let mut manifest = toml::toml! { package = { name = "bundle-probe" } lib = { path = "lib.rs" } workspace = {} };
        let dependencies = Table::from_iter([(dependency.name.clone(), dependency.declaration().into())]);
        manifest.insert("dependencies".to_owned(), dependencies.into());
        manifest.extend(self.patches().map(|patches| ("patch".to_owned(), patches)));
        let write = || {
            let probe = tempfile::tempdir()?;
            fs::write(probe.path().join(MANIFEST), manifest.to_string())?;
            if let Ok(lock) = fs::read(self.workspace.join(LOCK_FILE)) {
                fs::write(probe.path().join(LOCK_FILE), lock)?;
            }
            Ok(probe)
        };
        let probe = write().map_err(Error::io("write a temporary crate"))?;
        let packages = metadata(&self.folder, &probe.path().join(MANIFEST), &[])?.packages;
        let found = packages.into_iter().find(|package| package.name == dependency.name);
        let mut package = found.ok_or_else(|| Error::Manifest(format!("{} has no library", dependency.name)))?;
        keep_normal_dependencies(&mut package);
        let index = self.position(&package.manifest_path).unwrap_or_else(|| {
            self.packages.push(package);
            self.packages.len() - 1
        });
        self.fetched.insert(key, index);
        Ok(index)
    }

    /// The workspace's `[patch]` table, with absolute paths.
    fn patches(&self) -> Option<Value> {
        let mut manifest: Table = fs::read_to_string(self.workspace.join(MANIFEST)).ok()?.parse().ok()?;
        let mut patches = manifest.remove("patch")?;
        let sources = patches.as_table_mut()?.iter_mut().filter_map(|(_, source)| source.as_table_mut());
        for path in sources.flat_map(Table::iter_mut).filter_map(|(_, patch)| patch.get_mut("path")) {
            *path = self.workspace.join(path.as_str()?).to_str()?.into();
        }
        Some(patches)
    }
}

fn keep_normal_dependencies(package: &mut Package) {
    package.dependencies.retain(|dependency| dependency.kind.is_none());
}

fn metadata(folder: &Path, manifest: &Path, flags: &[&str]) -> Result<Metadata, Error> {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    command.current_dir(folder).args(["metadata", "--format-version=1", "--color=never", "--quiet"]).args(flags);
    let output = command.arg("--manifest-path").arg(manifest).output().map_err(Error::io("run cargo"))?;
    if !output.status.success() {
        let message = String::from_utf8_lossy(&output.stderr);
        return Err(Error::Manifest(format!("cargo says: {}", message.trim().trim_start_matches("error: "))));
    }
    serde_json::from_slice(&output.stdout).map_err(|cause| Error::io("read cargo's metadata")(cause.into()))
}
