//! Which other files a game's code asks for.
//!
//! In the student's own build, `main.rs` declares the modules beside `game.rs`. We never build that file,
//! and some of its modules may need raylib. So we go by what the game's code names.

use super::tokens::tokens;
use std::collections::BTreeSet;

#[derive(Default)]
pub struct Mentions {
    /// `ball` in `mod ball;` and in `mod ball { }`.
    declared: BTreeSet<String>,
    /// `ball` in `crate::ball` and in `crate::{ball}`.
    from_the_crate: BTreeSet<String>,
    /// `ball` in `super::ball`, and in `ball::Ball` after a `*` import. It may be a submodule instead.
    from_above: BTreeSet<String>,
    /// `log` in `log!()`.
    macros: BTreeSet<String>,
    /// The names of the files in `include_str!` and its kin, and in `#[path]`: in lower case, without folders.
    files: BTreeSet<String>,
    /// The same for every string, since any may be a file's name.
    strings: BTreeSet<String>,
    /// Whether the code uses `std::fs` or `std::path`, with which it could read any file.
    pub reads_files: bool,
}

impl Mentions {
    pub fn add(&mut self, code: &str) {
        let tokens: Vec<&str> = tokens(code).collect();
        self.strings.extend(tokens.iter().filter_map(|token| file_name(token)));
        self.reads_files |= tokens.iter().any(|token| matches!(*token, "fs" | "Path" | "PathBuf"));
        let mut imports_everything = false;
        for start in 0..tokens.len() {
            match &tokens[start..] {
                ["mod", name, ..] => _ = self.declared.insert(name.to_string()),
                [root @ ("crate" | "super"), ":", ":", rest @ ..] => {
                    let names = first_names(rest);
                    imports_everything |= names.contains(&"*");
                    let set = if *root == "crate" { &mut self.from_the_crate } else { &mut self.from_above };
                    set.extend(names.into_iter().map(String::from));
                }
                ["include" | "include_str" | "include_bytes", "!", rest @ ..]
                | ["[", "path", "=", rest @ ..] => {
                    let arguments = rest.iter().take_while(|token| !matches!(**token, ";" | "]"));
                    self.files
                        .extend(arguments.take(MOST_ARGUMENT_TOKENS).filter_map(|token| file_name(token)));
                }
                [name, "!", "(" | "[" | "{", ..] => _ = self.macros.insert(name.to_string()),
                _ => {}
            }
        }
        for window in tokens.windows(4).filter(|_| imports_everything) {
            if let [before, name, ":", ":"] = window
                && *before != "."
            {
                self.from_above.insert(name.to_string());
            }
        }
    }

    pub fn declares(&self, module: &str) -> bool {
        self.declared.contains(module)
    }

    /// Whether the code uses a module of this name at the top of the crate.
    pub fn uses(&self, module: &str) -> bool {
        self.from_the_crate.contains(module) || self.from_above.contains(module) && !self.declares(module)
    }

    /// Whether the code calls a macro that `other_code` defines.
    pub fn calls_a_macro_of(&self, other_code: &str) -> bool {
        let tokens: Vec<&str> = tokens(other_code).collect();
        tokens
            .windows(3)
            .any(|window| matches!(window, ["macro_rules", "!", name] if self.macros.contains(*name)))
    }

    pub fn includes(&self, path: &str) -> bool {
        self.files.contains(&last_name(path))
    }

    pub fn includes_any(&self) -> bool {
        !self.files.is_empty()
    }

    /// Whether a string in the code ends in this file's name.
    pub fn names(&self, path: &str) -> bool {
        self.strings.contains(&last_name(path))
    }

    /// A Rust file's path in the letter case of the modules that the code asks for: `extra/mod.rs` for `Extra/Mod.rs`.
    pub fn spelling_of(&self, path: &str) -> String {
        let module = |on_disk: &str| {
            // `crate::Ball` is a type. Only `mod Ball;` shows that a module has a capital letter.
            let lower = on_disk.to_lowercase();
            let declared = self.declared.iter().find(|name| name.to_lowercase() == lower);
            match declared {
                _ if self.declares(on_disk) => on_disk.to_owned(),
                Some(declared) => declared.clone(),
                None if lower == "mod" || self.uses(&lower) => lower,
                None => on_disk.to_owned(),
            }
        };
        let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
        stem.split('/').map(module).collect::<Vec<_>>().join("/") + ".rs"
    }
}

/// Enough for a `concat!` of an `env!` and several folders.
const MOST_ARGUMENT_TOKENS: usize = 30;
/// No real import is longer, and the limit keeps a file of nothing but `crate::{` quick to read.
const MOST_IMPORT_TOKENS: usize = 1000;

/// `a` for `a::b`, and `a` and `c` for `{a::b, c::{d, e}}`.
fn first_names<'a>(path: &[&'a str]) -> Vec<&'a str> {
    if path.first() != Some(&"{") {
        return path.first().copied().into_iter().collect();
    }
    let (mut names, mut depth) = (Vec::new(), 0);
    for pair in path.windows(2).take(MOST_IMPORT_TOKENS) {
        match pair[0] {
            "{" => depth += 1,
            "}" if depth == 1 => break,
            "}" => depth -= 1,
            _ => {}
        }
        if depth == 1 && matches!(pair[0], "{" | ",") {
            names.push(pair[1]);
        }
    }
    names
}

/// `level.txt` for the token `"../assets/Level.txt"`.
fn file_name(token: &str) -> Option<String> {
    token.split('"').nth(1).map(last_name)
}

fn last_name(path: &str) -> String {
    path.rsplit(['/', '\\']).next().unwrap_or(path).to_lowercase()
}
