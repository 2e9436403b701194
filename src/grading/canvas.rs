//! The file that Canvas imports: matching submissions with the roster, and leaving people's own scores alone.

use super::roster::{ID, NAME, Person, Roster, SECTION, SIS_LOGIN, SIS_USER, WHO, letters};
use super::sheet::as_text;
use super::written::WrittenScores;
use super::{Graded, Student};
use anyhow::Result;
use std::collections::{BTreeSet, HashMap};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

#[derive(Debug, Default)]
pub struct Import {
    pub csv: String,
    pub rows: usize,
    /// Which column they go to, in words.
    pub destination: String,
    /// Whether the files carry the names of groups, each with one member's ID.
    pub by_group: bool,
    /// Submissions that were matched with nobody, and why.
    pub strangers: Vec<String>,
    /// Students whose score in Canvas is not from pong, and so stays.
    pub left_alone: Vec<String>,
    /// Students with no submission.
    pub absent: Vec<String>,
}

impl Import {
    pub const GROUPS: &str = "This is a group assignment. Each score goes to the member whose ID is in the file's name. \
                              After the import, check in Canvas that the other members have it too.";

    /// An import overwrites scores, so it holds only students who were matched and graded, and whose
    /// score in Canvas is nobody's own work.
    pub fn new(roster: &Roster, class: &[Graded], written: &mut WrittenScores) -> Result<Self> {
        let directory = Directory::new(&roster.people);
        let candidates: Vec<Vec<usize>> =
            class.iter().map(|graded| directory.rows_for(&graded.student)).collect();
        let mut claims = vec![0; roster.people.len()];
        for &row in candidates.iter().flatten() {
            claims[row] += 1;
        }
        let naming = directory.naming(class);
        let mut import =
            Self { destination: destination(roster), by_group: naming == Naming::Groups, ..Self::default() };

        let mut scores = Vec::new();
        for (graded, rows) in class.iter().zip(&candidates) {
            let trouble = match rows[..] {
                [] => "not in the roster".to_owned(),
                [row] if claims[row] > 1 => {
                    format!("another submission also matches {}", roster.people[row].who[NAME])
                }
                [row] if graded.student.canvas_id.is_some() && naming == Naming::NotCanvas => {
                    format!(
                        "its file has the ID of {}, but the names do not look like Canvas's",
                        roster.people[row].who[NAME]
                    )
                }
                [row] => {
                    scores.extend(graded.score.map(|score| (&roster.people[row], score)));
                    continue;
                }
                _ => format!("matches {} students in the roster", rows.len()),
            };
            import.strangers.push(format!("{}: {trouble}", graded.label));
        }
        scores.retain(|&(person, score)| {
            let may = written.offer(&roster.assignment, person, score);
            if !may {
                import.left_alone.push(format!(
                    "{} has {} in Canvas, and {score} here",
                    described(person),
                    person.score
                ));
            }
            may
        });
        let absent = roster.people.iter().zip(claims).filter(|&(_, claims)| claims == 0);
        import.absent = absent.map(|(person, _)| described(person)).collect();
        (import.rows, import.csv) = (scores.len(), csv(roster, &scores)?);
        Ok(import)
    }

    /// Whether it lacks a score that it was meant to bring to Canvas.
    pub fn falls_short(&self) -> bool {
        self.rows == 0 || !self.strangers.is_empty()
    }
}

fn described(person: &Person) -> String {
    format!("{} (ID {})", person.who[NAME], person.who[ID])
}

fn destination(roster: &Roster) -> String {
    let advice = ", which is not in the roster: Canvas will offer to create it. --assignment names another";
    format!("\"{}\"{}", roster.assignment, if roster.is_new { advice } else { "" })
}

fn csv(roster: &Roster, scores: &[(&Person, f64)]) -> Result<String> {
    let columns: &[usize] =
        if roster.has_sis { &[NAME, ID, SIS_USER, SIS_LOGIN, SECTION] } else { &[NAME, ID, SECTION] };
    let mut csv = csv::Writer::from_writer(Vec::new());
    let mut write = |who: [&str; 5], last: &str| {
        csv.write_record(columns.iter().map(|&column| as_text(who[column])).chain([as_text(last)]))
    };
    write(WHO, &roster.assignment)?;
    write(["Points Possible", "", "", "", ""], &roster.max_score.to_string())?;
    for (person, score) in scores {
        write(person.who.each_ref().map(String::as_str), &score.to_string())?;
    }
    Ok(String::from_utf8(csv.into_inner()?)?)
}

/// Whose names the files with a Canvas ID carry.
#[derive(Clone, Copy, PartialEq)]
enum Naming {
    Students,
    Groups,
    /// The numbers only look like IDs, as in `kim_12_1_final.rs`.
    NotCanvas,
}

/// The roster's rows, by everything that a submission may be called.
struct Directory<'a> {
    people: &'a [Person],
    by_canvas_id: HashMap<&'a str, usize>,
    by_login: HashMap<String, Vec<usize>>,
    by_name: HashMap<String, Vec<usize>>,
}

impl<'a> Directory<'a> {
    fn new(people: &'a [Person]) -> Self {
        let (by_canvas_id, by_login, by_name) = Default::default();
        let mut directory = Self { people, by_canvas_id, by_login, by_name };
        for (row, Person { who, .. }) in people.iter().enumerate() {
            directory.by_canvas_id.insert(&who[ID], row);
            for login in [&who[ID], &who[SIS_USER], &who[SIS_LOGIN]] {
                directory.by_login.entry(login.to_ascii_lowercase()).or_default().push(row);
            }
            let first_name_first: String = who[NAME].rsplit(',').collect();
            for name in [&who[NAME], &first_name_first] {
                directory.by_name.entry(letters(name)).or_default().push(row);
            }
        }
        directory.by_login.remove("");
        directory.by_name.remove("");
        directory
    }

    /// The rows that a submission could be. A Canvas ID decides alone; anything else must match exactly.
    fn rows_for(&self, student: &Student) -> Vec<usize> {
        match &student.canvas_id {
            Some(id) => self.by_canvas_id.get(id.as_str()).copied().into_iter().collect(),
            None => self.rows_called(&student.name),
        }
    }

    fn rows_called(&self, name: &str) -> Vec<usize> {
        let found = [self.by_login.get(&name.to_ascii_lowercase()), self.by_name.get(&letters(name))];
        found.into_iter().flatten().flatten().copied().collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// The names are students' if most come with that student's ID; the odd one may have changed theirs.
    /// They are groups' if the whole download is Canvas's, and none is the name of some other student.
    fn naming(&self, class: &[Graded]) -> Naming {
        let (mut agreeing, mut others) = (0, Vec::new());
        for Graded { student, .. } in class.iter().filter(|graded| graded.student.canvas_id.is_some()) {
            match self.rows_for(student)[..] {
                [row] if resembles(&student.name, &self.people[row]) => agreeing += 1,
                [_] => others.push(student),
                _ => {}
            }
        }
        let all_from_canvas = class.iter().all(|graded| graded.student.canvas_id.is_some());
        if agreeing >= others.len() {
            Naming::Students
        } else if all_from_canvas && others.iter().all(|student| self.rows_called(&student.name).is_empty()) {
            Naming::Groups
        } else {
            Naming::NotCanvas
        }
    }
}

/// Whether a file's name holds a part of this person's. Canvas can strip a name down to nothing.
fn resembles(name: &str, person: &Person) -> bool {
    let plain =
        |name: &str| letters(&name.nfd().filter(|letter| !is_combining_mark(*letter)).collect::<String>());
    let name = plain(name);
    let mut parts = person.who[NAME].split([',', ' ', '-']).map(plain).filter(|part| part.len() > 1);
    name.is_empty() || parts.any(|part| name.contains(&part))
}
