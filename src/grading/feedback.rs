//! `feedback.zip`, with each file named so that the service's bulk upload gives it to its own student.

use super::{Graded, Output, Service};
use crate::checklist::Rubric;
use crate::student::submission::CanvasName;
use crate::support::text;
use anyhow::Result;
use std::collections::HashMap;
use std::io::{Cursor, Write};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

pub const FILE: &str = "feedback.zip";
const PAGE: &str = "feedback.html";

/// Returns a remark if anyone is left out.
pub fn stage(class: &[Graded], rubric: &Rubric, output: &Output) -> Result<Vec<String>> {
    // A service might read another's names as its own, so the zip is for one service only.
    let members = |service: &Service| {
        class.iter().filter(|graded| graded.record.student.service == Some(*service)).count()
    };
    let service = [Service::Canvas, Service::Moodle, Service::Brightspace]
        .into_iter()
        .filter(|service| members(service) > 0)
        .max_by_key(members);
    let names: Vec<Option<String>> = class.iter().map(|graded| name_for(graded, service)).collect();
    let mut uses: HashMap<&str, usize> = HashMap::new();
    names.iter().flatten().for_each(|name| *uses.entry(name).or_default() += 1);

    let (mut zip, mut left_out) = (ZipWriter::new(Cursor::new(Vec::new())), Vec::new());
    for (graded, name) in class.iter().zip(&names) {
        let Some(name) = name.as_deref().filter(|name| uses[name] == 1) else {
            left_out.push(graded.record.label.as_str());
            continue;
        };
        let page = output.read_staged(&graded.record.page())?;
        // Canvas shows the file under the name of the student's own, so it has to be of that kind.
        let contents = match name.to_lowercase().rsplit('.').next() {
            Some("html" | "htm") => page.into_bytes(),
            Some("zip") => {
                let mut inner = ZipWriter::new(Cursor::new(Vec::new()));
                add(&mut inner, PAGE, page.as_bytes())?;
                inner.finish()?.into_inner()
            }
            _ => as_comments(graded, rubric).into_bytes(),
        };
        add(&mut zip, name, &contents)?;
    }
    output.stage(FILE, zip.finish()?.into_inner())?;
    let remark = format!(
        "Not in {FILE}, because the service has no upload of theirs to answer: {}.",
        left_out.join(", ")
    );
    Ok(if left_out.is_empty() { Vec::new() } else { vec![remark] })
}

fn add(zip: &mut ZipWriter<Cursor<Vec<u8>>>, name: &str, contents: &[u8]) -> Result<()> {
    zip.start_file(name, SimpleFileOptions::default().compression_level(Some(1)))?;
    Ok(zip.write_all(contents)?)
}

fn name_for(graded: &Graded, service: Option<Service>) -> Option<String> {
    let student = &graded.record.student;
    let upload = text::one_line(&student.upload).replace(['/', '\\'], " ");
    match service {
        None => Some(format!("{}.html", graded.record.stem)),
        Some(_) if student.service != service => None,
        // Canvas takes the first two numbers in a name for the user and the file, so no others may come before them.
        Some(Service::Canvas) => {
            let CanvasName { student: name, id, file_id, original, .. } = CanvasName::parse(&upload)?;
            let letters: String = name.chars().filter(|letter| letter.is_alphabetic()).collect();
            let who = id.map_or(name.to_owned(), |id| format!("{letters}_{id}"));
            Some(format!("{who}_{}_{original}", file_id?))
        }
        Some(Service::Moodle) => {
            let name = text::one_line(&student.name).replace(['_', '/', '\\'], " ");
            Some(format!("{name}_{}_assignsubmission_file_/{PAGE}", student.id.as_ref()?))
        }
        // Brightspace goes by the two numbers at the start of its own name for the upload.
        Some(_) => Some(format!("{upload}{}{PAGE}", if upload.ends_with(" - ") { "" } else { "/" })),
    }
}

/// The feedback as the comments of a Rust file.
fn as_comments(graded: &Graded, rubric: &Rubric) -> String {
    let mut lines = vec![format!("Feedback for {}. This file is not your game.", graded.name), String::new()];
    lines.push(match graded.mark.total {
        Some(total) => format!("Your score is {total} of {}.", rubric.full_marks()),
        None => format!("There is no score yet: {}. {}", graded.status(), graded.public_note()),
    });
    lines.extend(
        graded.mark.parts(rubric).into_iter().map(|part| format!("  {}: {}", part.what, part.points)),
    );
    lines.extend(
        [graded.timing(), graded.mark.adjustment.comment.clone()].into_iter().filter(|line| !line.is_empty()),
    );
    if graded.mark.checklist.is_some() {
        lines.push(format!("\nThe checklist:\n\n{}", graded.record.examined.text));
    }
    text::printable(&lines.join("\n"))
        .lines()
        .map(|line| format!("{}\n", format!("// {line}").trim_end()))
        .collect()
}
