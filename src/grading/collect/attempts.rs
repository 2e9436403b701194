//! One student's uploads, and which of them counts.

use super::item::{could_be_a_game, listed};
use super::{Service, Student, commit};
use crate::student::submission::tree::{self, Content, Entry};
use crate::student::submission::{self, Lookalike, Source};
use crate::support::moment::Moment;
use anyhow::{Result, bail};
use std::cmp::Ordering;

pub struct Submission {
    pub student: Student,
    /// Once it is [settled](Self::settle), the one that counts is the last.
    attempts: Vec<Attempt>,
    /// The file that the instructor chose.
    game: Option<String>,
}

struct Attempt {
    upload: String,
    time: Option<Moment>,
    entries: Vec<Entry>,
}

impl Attempt {
    fn game(&self) -> Option<Source> {
        tree::require_modest(&self.entries).ok()?;
        Source::find(listed(&self.entries).ok()?).ok()
    }
}

impl Submission {
    pub(super) fn of(student: Student) -> Self {
        Self { student, attempts: Vec::new(), game: None }
    }

    pub(super) fn add(&mut self, upload: &str, time: Option<Moment>, entries: Vec<Entry>) {
        match self.attempts.iter_mut().find(|attempt| attempt.upload == upload) {
            Some(attempt) => attempt.entries.extend(entries),
            None => self.attempts.push(Attempt { upload: upload.to_owned(), time, entries }),
        }
    }

    /// Takes the latest attempt that has the file `game` or, where none is named, that has work on a game.
    /// The error says what is wrong with that name.
    pub fn settle(&mut self, game: &str) -> Result<()> {
        self.put_in_order();
        let are_several = self.attempts.len() > 1;
        let games: Vec<Option<Source>> =
            self.attempts.iter().map(|attempt| are_several.then(|| attempt.game()).flatten()).collect();
        let worth = |&index: &usize| {
            let could_hold_one =
                listed(&self.attempts[index].entries).map_or(true, |files| files.iter().any(could_be_a_game));
            (could_hold_one, games[index].as_ref().and_then(Lookalike::of) != Some(Lookalike::Starter))
        };
        let chosen = if game.is_empty() {
            (0..games.len()).max_by_key(worth).unwrap_or(0)
        } else {
            self.find(&game.replace('\\', "/"))?
        };

        // A game that is handed in twice was there the first time, and a README may come on its own.
        let is_the_same = |other: &Option<Source>| {
            other.as_ref().zip(games[chosen].as_ref()).is_some_and(|(other, ours)| other.files == ours.files)
        };
        self.student.handed_in = self.attempts[games.iter().position(is_the_same).unwrap_or(chosen)].time;
        if games[chosen].as_ref().is_some_and(|game| game.readme.is_none()) {
            let mut others =
                self.attempts.iter().flat_map(|attempt| listed(&attempt.entries).unwrap_or_default());
            let readme = others.rfind(|entry| entry.path.len() == 1 && submission::is_readme(entry));
            self.attempts[chosen].entries.extend(readme);
        }
        self.attempts.truncate(chosen + 1);
        let attempt = &self.attempts[chosen];
        self.student.upload = attempt.upload.clone();
        if self.student.service == Some(Service::Canvas) {
            let files = attempt.entries.iter().max_by_key(|entry| could_be_a_game(entry));
            self.student.upload = files.map(|entry| entry.path[0].clone()).unwrap_or_default();
        }
        Ok(())
    }

    fn put_in_order(&mut self) {
        if self.attempts.len() > 1 && self.attempts.iter().any(|attempt| attempt.time.is_none()) {
            // Which came last is not known. As folders of one attempt, two different games are left to a person.
            let (upload, mut entries) = (self.attempts[0].upload.clone(), Vec::new());
            for attempt in self.attempts.drain(..) {
                let within = |entry: Entry| Entry {
                    path: [std::slice::from_ref(&attempt.upload), &entry.path[..]].concat(),
                    ..entry
                };
                entries.extend(attempt.entries.into_iter().map(within));
            }
            self.attempts.push(Attempt { upload, time: None, entries });
        }
        self.attempts.sort_by(|a, b| {
            let minutes = a.time.zip(b.time).and_then(|(a, b)| a.minutes_after(b));
            minutes.map_or(Ordering::Equal, |minutes| minutes.cmp(&0)).then(a.upload.cmp(&b.upload))
        });
    }

    /// The name may start with the service's own for an upload, which then picks the attempt.
    fn find(&mut self, game: &str) -> Result<usize> {
        let mut choices = Vec::new();
        let names_an_upload = self
            .attempts
            .iter()
            .any(|attempt| !attempt.upload.is_empty() && game.starts_with(&attempt.upload));
        for (index, attempt) in self.attempts.iter().enumerate().rev() {
            let within = if names_an_upload { game.strip_prefix(&attempt.upload) } else { Some(game) };
            let Some(within) = within.map(|within| within.trim_start_matches(['/', '_'])) else { continue };
            let files = tree::with_zips_opened(listed(&attempt.entries)?)?;
            match submission::files_called(within, &files)[..] {
                [] => choices.extend(
                    files
                        .iter()
                        .filter(|file| file.is_rust() && file.name().to_lowercase().contains("game"))
                        .map(Entry::shown),
                ),
                [file] => {
                    self.game = Some(file.shown());
                    return Ok(index);
                }
                [first, second, ..] => bail!("`{game}` could be {} or {}", first.shown(), second.shown()),
            }
        }
        let offer =
            if choices.is_empty() { String::new() } else { format!(". They have {}", choices.join(", ")) };
        bail!("this student has no Rust file called `{game}`{offer}")
    }

    /// Dates a clone by its last commit, where no service has given a time.
    pub fn date_by_commit(&mut self) {
        if self.student.service.is_some() {
            return;
        }
        let mut folders = self.entries().iter().filter_map(|entry| match &entry.content {
            Content::Folder(folder) => folder.as_deref(),
            _ => None,
        });
        self.student.handed_in = folders.find_map(commit::last_in);
        self.student.by_commit = self.student.handed_in.is_some();
    }

    /// Their game, or the reason that there is not exactly one.
    pub fn source(&self) -> Result<Source> {
        tree::require_modest(self.entries())?;
        let files = listed(self.entries())?;
        match &self.game {
            Some(game) => Source::find_named(files, game),
            None => Source::find(files),
        }
    }

    fn entries(&self) -> &[Entry] {
        self.attempts.last().map_or(&[], |attempt| &attempt.entries)
    }
}
