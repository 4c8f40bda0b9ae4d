//! Imports point down the layers, never up, and families never meet.

use std::path::{Path, PathBuf};

/// From the top. Modules on one line may use each other.
const LAYERS: &[&[&str]] = &[
    &["lib", "main", "internals"],
    &["cli"],
    &["app"],
    &["render"],
    &["api"],
    &["catalog"],
    &["report", "prefs"],
    &["lab"],
    &["puzzles"],
    &["search"],
    &["capabilities"],
    &["solver"],
    &["scene"],
    &["model", "settings"],
    &["store"],
];
const FAMILIES: &[&str] = &["cube", "pentultimate", "packing", "pyramid"];

/// A source file, without its tests.
struct Source {
    /// Its folders and file stem under `src`.
    place: Vec<String>,
    code: String,
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).expect("a readable folder").flatten().map(|entry| entry.path());
    paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

fn sources() -> Vec<Source> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let read = |path: PathBuf| {
        let relative = path.strip_prefix(&root).ok()?.with_extension("");
        let place: Vec<String> = relative.iter().map(|part| part.to_string_lossy().into_owned()).collect();
        let text = std::fs::read_to_string(&path).ok()?;
        let lines = text.split("#[cfg(test)]\nmod tests {").next()?.lines();
        let code = lines.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n");
        let is_test = place.iter().any(|part| part == "tests" || part == "contract");
        (!is_test).then_some(Source { place, code })
    };
    files_under(&root).into_iter().filter_map(read).collect()
}

impl Source {
    /// The words that follow `prefix`.
    fn names_after<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = &'a str> {
        self.code
            .split(prefix)
            .skip(1)
            .filter_map(|rest| rest.split(|c: char| !c.is_alphanumeric() && c != '_').next())
    }
}

fn layer(module: &str) -> usize {
    LAYERS
        .iter()
        .position(|layer| layer.contains(&module))
        .unwrap_or_else(|| panic!("`{module}` has no layer"))
}

#[test]
fn imports_point_down() {
    for source in sources() {
        for used in source.names_after("crate::") {
            assert!(layer(used) >= layer(&source.place[0]), "{:?} uses {used}", source.place);
            let may_use_puzzles =
                ["catalog", "api", "internals", "puzzles"].contains(&source.place[0].as_str());
            assert!(used != "puzzles" || may_use_puzzles, "{:?} uses a puzzle family", source.place);
        }
    }
}

#[test]
fn no_family_uses_another() {
    for source in sources().iter().filter(|source| source.place[0] == "puzzles") {
        for used in source.names_after("crate::puzzles::") {
            assert!(!FAMILIES.contains(&used) || used == source.place[1], "{:?} uses {used}", source.place);
        }
    }
}

#[test]
fn only_the_workbench_names_its_toolkit() {
    for source in sources().iter().filter(|source| !["app", "render"].contains(&source.place[0].as_str())) {
        for toolkit in ["egui", "eframe", "glow::", "rfd::", "winit"] {
            assert!(!source.code.contains(toolkit), "{:?} names {toolkit}", source.place);
        }
    }
}
