//! Where in a student's source something stands, as a file and a line for a message.

use super::Source;
use super::tokens::{offset_of, tokens};

impl Source {
    /// Where `Game` defines a method. Another type may have a method of the same name.
    pub fn place_of(&self, method: &str) -> Option<String> {
        // `new` is in `impl Game`. The others are in `impl Playable for Game`, and may have a twin in `impl Game`.
        let is_wanted = |heading: &[&str]| {
            heading.ends_with(&["Game"])
                && (method == "new" || heading.windows(2).any(|pair| pair == ["Playable", "for"]))
        };
        self.files.iter().find_map(|(file, code)| {
            let tokens: Vec<&str> = tokens(code).collect();
            let impls = (0..tokens.len()).filter(|&index| tokens[index] == "impl");
            let mut blocks = impls.filter_map(|start| heading_and_body(&tokens[start..]));
            let definition = blocks.find_map(|(heading, body)| {
                body.windows(2).find(|pair| *pair == ["fn", method]).filter(|_| is_wanted(heading))
            })?;
            Some(self.place(file, offset_of(definition[0], code)))
        })
    }

    /// `src/game.rs:12`, for a byte of one of [`files`](Self::files).
    pub(super) fn place(&self, file: &str, byte: usize) -> String {
        let line = self.files[file][..byte].matches('\n').count() + 1;
        format!("{}:{line}", self.shown_name(file))
    }
}

/// The tokens before the first `{`, and those from there to its `}`.
fn heading_and_body<'a>(tokens: &'a [&'a str]) -> Option<(&'a [&'a str], &'a [&'a str])> {
    let (heading, rest) = tokens.split_at(tokens.iter().position(|token| *token == "{")?);
    let mut depth = 0;
    let length = rest.iter().position(|token| {
        match *token {
            "{" => depth += 1,
            "}" => depth -= 1,
            _ => {}
        }
        depth == 0
    })?;
    Some((heading, &rest[..length]))
}
