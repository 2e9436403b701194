//! File names in a game's code that work only on Windows or a Mac, such as `"assets\\Level.txt"` for
//! `assets/level.txt`. The game is built with the right spelling, and the student is told about each.

use super::Source;
use super::tokens::{offset_of, tokens};
use crate::support::text;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// No real game names more files than this, and the limit keeps a file of nothing but names quick to read.
const MOST_NAMES: usize = 2000;

struct Misspelling<'a> {
    /// The source file that it stands in, and which of its bytes lie between the quotes.
    file: &'a str,
    bytes: Range<usize>,
    right: String,
    /// The path of the file that is meant.
    meant: String,
}

impl Source {
    /// [`files`](Self::files), with each name spelled as it is on disk.
    pub fn respelled(&self) -> BTreeMap<String, String> {
        let mut files = self.files.clone();
        for Misspelling { file, bytes, right, .. } in self.misspellings().into_iter().rev() {
            files.entry(file.to_owned()).and_modify(|code| code.replace_range(bytes, &right));
        }
        files
    }

    /// One sentence for each name that `cargo run` would not find on Linux.
    pub fn spelling_advice(&self) -> Vec<String> {
        let modules = self.renamed.iter().map(|(asked_for, on_disk)| {
            format!("The code asks for {asked_for}, and the file is {on_disk}. Rename the file.")
        });
        let strings = self.misspellings().into_iter().map(|Misspelling { file, bytes, right, meant }| {
            let code = &self.files[file];
            let (place, written) = (self.place(file, bytes.start), &code[bytes]);
            format!("{place} says \"{written}\", and the file is {meant}. Write \"{right}\".")
        });
        modules.chain(strings).map(|advice| text::one_line(&advice)).collect()
    }

    fn misspellings(&self) -> Vec<Misspelling<'_>> {
        let code = self.files.keys().map(|name| format!("src/{name}"));
        let paths: Vec<String> = self.data.files.iter().map(|file| file.name.clone()).chain(code).collect();
        let names = self.files.iter().flat_map(|(file, code)| {
            names_in(code).into_iter().map(move |(bytes, name)| (file, &code[bytes.clone()], bytes, name))
        });
        let misspelling = |(file, written, bytes, name): (_, &str, _, String)| {
            let found: Vec<(String, String)> =
                paths.iter().filter_map(|path| spelled_as(&name, path)).collect();
            let spellings: BTreeSet<&String> = found.iter().map(|(right, _)| right).collect();
            let is_settled = spellings.len() == 1 || spellings.contains(&name);
            let (right, meant) = found.iter().min_by_key(|(right, _)| *right != name).cloned()?;
            (is_settled && right != written).then_some(Misspelling {
                file: String::as_str(file),
                bytes,
                right,
                meant,
            })
        };
        names.take(MOST_NAMES).filter_map(misspelling).collect()
    }
}

/// Each string that could name a file: where it stands, and its text with `/` for `\`.
fn names_in(code: &str) -> Vec<(Range<usize>, String)> {
    let tokens: Vec<&str> = tokens(code).collect();
    let name_at = |index: usize| {
        let (prefix, rest) = tokens[index].split_once('"')?;
        let (written, _) = rest.rsplit_once('"')?;
        let name = written.replace(if prefix.starts_with('r') { "\\" } else { "\\\\" }, "/");
        let has_an_extension = name
            .rsplit_once('.')
            .is_some_and(|(_, end)| !end.is_empty() && end.chars().all(char::is_alphanumeric));
        // A bare word, such as "Assets", is more often text for the screen.
        let is_given_as_a_path = matches!(
            tokens[..index],
            [.., "Path" | "PathBuf", ":", ":", _, "("] | [.., "join" | "read_dir", "("]
        );
        let start = offset_of(written, code);
        (has_an_extension || name.contains('/') || is_given_as_a_path)
            .then(|| (start..start + written.len(), name))
    };
    (0..tokens.len()).filter_map(name_at).collect()
}

/// If `name` leads to `path` or to a folder above it, in any letter case: `name` in the path's own letters,
/// and what it leads to. `../Assets/level.txt` and `assets/level.txt` give `../assets/level.txt`.
fn spelled_as(name: &str, path: &str) -> Option<(String, String)> {
    let parts: Vec<&str> = name.split('/').collect();
    let is_a_name = |part: &&str| !matches!(*part, "" | "." | ".." | "{}");
    let (first, last) = (parts.iter().position(is_a_name)?, parts.iter().rposition(is_a_name)?);
    let (named, on_disk): (&[&str], Vec<&str>) = (&parts[first..=last], path.split('/').collect());
    on_disk.windows(named.len()).enumerate().find_map(|(depth, window)| {
        let right: Option<Vec<String>> =
            named.iter().zip(window).map(|(part, real)| part_as(part, real)).collect();
        let right = right?.join("/");
        let whole = [&parts[..first], &[right.as_str()], &parts[last + 1..]].concat();
        Some((whole.join("/"), on_disk[..depth + named.len()].join("/")))
    })
}

/// The same for one part of a path. The braces of `format!` match anything: `Level{n}.txt` gives `level{n}.txt`.
fn part_as(part: &str, real: &str) -> Option<String> {
    let is_alike = |written: &str, real: &str| written.to_lowercase() == real.to_lowercase();
    let (Some(open), Some(close)) = (part.find('{'), part.rfind('}')) else {
        return is_alike(part, real).then(|| real.to_owned());
    };
    let (start, braces, end) = (&part[..open], part.get(open..=close)?, &part[close + 1..]);
    let (real_start, rest) = real.split_at_checked(start.len())?;
    let real_end = rest.get(rest.len().checked_sub(end.len())?..)?;
    (is_alike(start, real_start) && is_alike(end, real_end))
        .then(|| format!("{real_start}{braces}{real_end}"))
}
