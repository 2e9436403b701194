//! The TOML files that users edit, with errors that name the file, the line and the cause.

use crate::support::{files, text};
use anyhow::{Error, Result, anyhow};
use serde::de::DeserializeOwned;
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::Path;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

/// The `version` that levels, settings, rubrics and scores have, also when they leave it out.
pub const VERSION: u32 = 1;

/// The keys whose values are the user's own words. Any other string is a choice from a list.
const PROSE: [&str; 2] = ["name", "description"];

#[derive(Clone, Debug, PartialEq)]
pub struct TomlFile {
    /// What messages call it.
    pub name: String,
    pub text: String,
}

impl TomlFile {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into() }
    }

    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self::new(path.display().to_string(), files::read_text(path, files::MIB)?))
    }

    /// Reads the file as a `T`. Keys and choices may be in any letter case.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        self.parse_without(&[])
    }

    /// Like [`parse`](Self::parse), passing over top-level keys that were read already.
    pub fn parse_without<T: DeserializeOwned>(&self, keys: &[&str]) -> Result<T> {
        let mut table = self.table()?;
        for key in keys {
            table.get_mut().remove(*key);
        }
        if let Some(version) = table.get_mut().remove("version") {
            let number = version.get_ref().as_integer().map(|number| number.as_str());
            if number != Some(&VERSION.to_string()) {
                let cause =
                    format!("`version` must be the number {VERSION}. A later file needs a later pong");
                return Err(self.error_at_byte(version.span().start, cause));
            }
        }
        T::deserialize(toml::de::Deserializer::from(table)).map_err(|error| self.explain(&error, keys))
    }

    /// Refuses a name or a description with letters that were lost in reading. In a comment they do no harm.
    pub fn require_readable_text(&self) -> Result<()> {
        let Ok(table) = self.table() else { return Ok(()) };
        for key in PROSE {
            let text =
                table.get_ref().get(key).and_then(|value| value.get_ref().as_str()).unwrap_or_default();
            let cause = "this line is not UTF-8, but perhaps Latin-1 or ANSI. Save the file as UTF-8";
            self.require(!text.contains(char::REPLACEMENT_CHARACTER), key, cause)?;
        }
        Ok(())
    }

    /// An error on the line of a dotted key such as `balls.0.size`, or as near as the file gets.
    pub fn error(&self, key: &str, cause: impl Display) -> Error {
        let Ok(table) = self.table() else { return self.error_at_byte(0, cause) };
        let root = Spanned::new(0..0, DeValue::Table(table.into_inner()));
        let mut place = &root;
        for part in key.split('.') {
            let inner = match part.parse::<usize>() {
                Ok(index) => place.get_ref().get(index),
                Err(_) => place.get_ref().get(part),
            };
            let Some(inner) = inner else { break };
            place = inner;
        }
        self.error_at_byte(place.span().start, cause)
    }

    pub fn require(&self, holds: bool, key: &str, cause: impl Display) -> Result<()> {
        if holds { Ok(()) } else { Err(self.error(key, cause)) }
    }

    /// Refuses a value outside the range. NaN is outside every range.
    pub fn within<T: PartialOrd + Display>(
        &self,
        key: &str,
        value: T,
        range: RangeInclusive<T>,
    ) -> Result<()> {
        let name = key.rsplit('.').next().unwrap_or(key);
        let (low, high) = (range.start(), range.end());
        let cause = format_args!("`{name}` must be from {low} to {high}, but it is {value}");
        self.require(range.contains(&value), key, cause)
    }

    fn table(&self) -> Result<Spanned<DeTable<'_>>> {
        let mut table = DeTable::parse(&self.text).map_err(|error| self.explain(&error, &[]))?;
        self.lower_case(table.get_mut())?;
        Ok(table)
    }

    fn lower_case(&self, table: &mut DeTable) -> Result<()> {
        for (mut key, mut value) in std::mem::take(table) {
            *key.get_mut() = key.get_ref().to_lowercase().into();
            if let DeValue::String(word) = value.get_mut()
                && !PROSE.contains(&key.get_ref().as_ref())
            {
                *word = word.to_lowercase().into();
            }
            let inner = match value.get_mut() {
                DeValue::Array(items) => items.as_mut(),
                _ => std::slice::from_mut(&mut value),
            };
            for item in inner {
                if let DeValue::Table(table) = item.get_mut() {
                    self.lower_case(table)?;
                }
            }
            if table.insert(key.clone(), value).is_some() {
                return Err(self.error_at_byte(key.span().start, format!("`{key}` is given twice")));
            }
        }
        Ok(())
    }

    /// Puts serde's message into a beginner's words.
    fn explain(&self, error: &toml::de::Error, other_keys: &[&str]) -> Error {
        let message = error.message();
        let quoted: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
        let offset = error.span().map_or(0, |span| span.start);
        let line = self.line_at(offset).1;
        let table = line.split('#').next().unwrap_or_default().trim().trim_matches(['[', ']']);
        let cause = match quoted.split_first() {
            Some((word, _)) if message.starts_with("unknown field") && other_keys.contains(word) => {
                format!("`{word}` does not belong in this table: move it above the first [heading]")
            }
            _ if message.starts_with("invalid type") && line.starts_with("[[") => {
                format!("there is only one of these: write [{table}]")
            }
            _ if message.starts_with("invalid type") && line.starts_with('[') => {
                format!("there can be several of these: write [[{table}]]")
            }
            Some((word, choices)) if message.starts_with("unknown ") => {
                let kind = if message.starts_with("unknown field") { "key" } else { "value" };
                let at_top = self.table().is_ok_and(|table| table.get_ref().contains_key(*word));
                let others = if at_top { [other_keys, &["version"]].concat() } else { Vec::new() };
                format!("unknown {kind} `{word}`. {}", text::offer(word, &[choices, &others].concat()))
            }
            Some((word, _)) if message.starts_with("missing field") => format!("`{word}` is missing"),
            _ => message
                .replace("expected f32", "expected a number")
                .replace("expected f64", "expected a number")
                .replace("expected u32", "expected a whole number, 0 or more")
                .replace(
                    "expected a sequence",
                    "expected a list in square brackets, such as [1, 2] or [\"a\"]",
                )
                .replace("expected a boolean", "expected true or false"),
        };
        self.error_at_byte(offset, cause)
    }

    /// The index and the text of the line that a byte is on.
    fn line_at(&self, offset: usize) -> (usize, String) {
        let index = self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        (index, text::shortened(self.text.lines().nth(index).unwrap_or("").trim(), 100))
    }

    fn error_at_byte(&self, offset: usize, cause: impl Display) -> Error {
        let (index, line) = self.line_at(offset);
        let invisible =
            if line.contains('\u{a0}') { " (this line has a no-break space: retype it)" } else { "" };
        let quote = if line.is_empty() { line } else { format!("\n    {line}") };
        let cause = text::shortened(&cause.to_string(), 600);
        anyhow!("{}:{}: {cause}{invisible}{quote}", self.name, index + 1)
    }
}
