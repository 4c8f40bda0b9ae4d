//! Reads the crate's source as text. It is always formatted, so a top-level item begins its line.

use std::path::{Path, PathBuf};

/// A source file, without its tests and comments.
pub struct Source {
    /// The path of its module, such as `["lab", "record"]`.
    pub module: Vec<String>,
    pub code: String,
}

/// One name that a file imports.
pub struct Import {
    /// The module that it is taken from, which may only pass it on.
    pub from: Vec<String>,
    pub name: String,
}

/// Every file of `src/` that is not a test, in the order of their paths.
pub fn sources() -> Vec<Source> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut sources = Vec::new();
    for path in files_under(&root) {
        let relative = path.strip_prefix(&root).expect("it was found there").with_extension("");
        let parts = relative.iter().map(|part| part.to_string_lossy().into_owned());
        let module: Vec<String> = parts.filter(|part| part != "mod").collect();

        let is_test = module.iter().any(|part| part.ends_with("tests") || part == "contract");
        if !is_test && path.extension().is_some_and(|extension| extension == "rs") {
            let text = std::fs::read_to_string(&path).expect("a readable file");
            sources.push(Source { module, code: code_of(&text) });
        }
    }
    sources
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in std::fs::read_dir(folder).expect("a readable folder") {
        let path = entry.expect("a readable folder").path();
        if path.is_dir() {
            files.extend(files_under(&path));
        } else {
            files.push(path);
        }
    }
    files.sort();
    files
}

fn code_of(text: &str) -> String {
    let lines = text.lines().take_while(|line| *line != "mod tests {");
    lines.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n")
}

/// The identifiers and numbers in a text.
fn identifiers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

impl Source {
    pub fn name(&self) -> String {
        self.module.join("/")
    }

    pub fn layer(&self) -> &str {
        &self.module[0]
    }

    /// The identifier after each `prefix`.
    pub fn names_after<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = &'a str> {
        self.code.split(prefix).skip(1).filter_map(|rest| identifiers(rest).next())
    }

    /// The names of the top-level items that are declared with one of these keywords.
    pub fn declared(&self, keywords: &[&str]) -> Vec<&str> {
        let mut names = Vec::new();
        for line in self.code.lines() {
            let item = match line.split_once(") ") {
                Some((_, item)) if line.starts_with("pub(") => item,
                _ => line.strip_prefix("pub ").unwrap_or(line),
            };
            if let Some((keyword, rest)) = item.split_once(' ')
                && keywords.contains(&keyword)
            {
                names.extend(identifiers(rest).find(|word| *word != "fn"));
            }
        }
        names
    }

    /// What its `use` lines import. What it only passes on with `pub use` is left out.
    pub fn imports(&self) -> Vec<Import> {
        let mut imports = Vec::new();
        for rest in format!("\n{}", self.code).split("\nuse ").skip(1) {
            let (statement, _) = rest.split_once(';').expect("a `use` ends");
            let Some((path, names)) = statement.split_once("::{").or(statement.rsplit_once("::")) else {
                continue;
            };

            let mut from = self.module.clone();
            for part in path.split("::") {
                match part {
                    "crate" => from.clear(),
                    "super" => _ = from.pop(),
                    _ => from.push(part.to_owned()),
                }
            }
            imports
                .extend(identifiers(names).map(|name| Import { from: from.clone(), name: name.to_owned() }));
        }
        imports
    }

    /// The words of its identifiers and strings in lower case, so that `TileSet` gives `tile` and `set`.
    pub fn words(&self) -> Vec<String> {
        let mut spaced = String::new();
        let mut follows_small_letter = false;
        for letter in self.code.chars() {
            if letter == '_' || letter.is_uppercase() && follows_small_letter {
                spaced.push(' ');
            }
            if letter != '_' {
                spaced.extend(letter.to_lowercase());
            }
            follows_small_letter = letter.is_lowercase();
        }
        identifiers(&spaced).map(str::to_owned).collect()
    }
}
