//! The results folder. Nothing in it changes until the whole class is graded.
//!
//! Files are written under a hidden folder and renamed into place at the end. A list of hashes tells
//! our own earlier files, which are replaced, from any that the instructor edited, which are kept aside.

use super::records;
use crate::support::files;
use anyhow::{Context, Result, anyhow, ensure};
use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::path::{Component, Path, PathBuf};
use std::sync::Mutex;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

const LEDGER: &str = ".pong-files";
const STAGING: &str = ".pong-staging";

pub struct Output {
    folder: PathBuf,
    /// The hash of each staged file, by its final name.
    staged: Mutex<BTreeMap<String, String>>,
    /// The same for the last run.
    earlier: BTreeMap<String, String>,
    _lock: File,
}

impl Output {
    pub fn open(folder: &Path) -> Result<Self> {
        let open = || -> Result<Self> {
            fs::create_dir_all(folder)?;
            let lock = File::create(folder.join(".pong-lock"))?;
            if let Err(fs::TryLockError::WouldBlock) = lock.try_lock() {
                return Err(anyhow!("another `pong grade` is writing there"));
            }
            _ = fs::remove_dir_all(folder.join(STAGING));
            fs::create_dir(folder.join(STAGING))?;
            let ledger = fs::read(folder.join(LEDGER)).unwrap_or_default();
            let earlier = serde_json::from_slice(&ledger).unwrap_or_default();
            Ok(Self { folder: folder.to_owned(), staged: Mutex::default(), earlier, _lock: lock })
        };
        open().with_context(|| format!("cannot write to {}", folder.display()))
    }

    /// Whether a folder holds the results of an earlier run.
    pub fn is_results(folder: &Path) -> bool {
        folder.join(LEDGER).is_file()
    }

    /// Whether a file's name is that of earlier results that were kept, such as `earlier.1.zip`.
    pub fn is_archive(name: &str) -> bool {
        let number = name.strip_prefix("earlier.").and_then(|rest| rest.strip_suffix(".zip"));
        number.is_some_and(|number| number.parse::<u64>().is_ok())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    /// The names of the last run's files.
    pub fn earlier_files(&self) -> impl Iterator<Item = &str> {
        self.earlier.keys().map(String::as_str)
    }

    /// A text file of the last run's, unless somebody has changed it since.
    pub fn read_untouched(&self, name: &str) -> Option<String> {
        String::from_utf8(self.untouched(name)?).ok()
    }

    fn untouched(&self, name: &str) -> Option<Vec<u8>> {
        let hash = self.earlier.get(name)?;
        fs::read(self.path(name)).ok().filter(|bytes| *hash == files::sha256([bytes]))
    }

    pub fn stage(&self, name: &str, contents: impl AsRef<[u8]>) -> Result<()> {
        fs::write(self.staging_path(name), &contents)
            .with_context(|| format!("cannot write {}", self.path(name).display()))?;
        let hash = files::sha256([contents]);
        self.staged.lock().unwrap_or_else(|poison| poison.into_inner()).insert(name.to_owned(), hash);
        Ok(())
    }

    pub fn read_staged(&self, name: &str) -> Result<String> {
        let text = fs::read_to_string(self.staging_path(name))
            .with_context(|| format!("cannot read back {name}"))?;
        let hash = files::sha256([&text]);
        let is_ours =
            self.staged.lock().unwrap_or_else(|poison| poison.into_inner()).get(name) == Some(&hash);
        ensure!(is_ours, "another program changed {} during grading", self.folder.display());
        Ok(text)
    }

    /// Moves everything into place. Returns where it has kept whatever would otherwise have been lost.
    /// The earlier results are kept if some of their files would go, or if the caller says that a score would.
    pub fn publish(&self, loses_a_score: bool) -> Result<Vec<PathBuf>> {
        let staged = std::mem::take(&mut *self.staged.lock().unwrap_or_else(|poison| poison.into_inner()));
        let inside =
            |name: &String| Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
        let ours: BTreeSet<&String> =
            self.earlier.keys().filter(|name| inside(name) && self.untouched(name).is_some()).collect();
        let stale: Vec<&String> = ours.iter().copied().filter(|name| !staged.contains_key(*name)).collect();
        let mut kept = Vec::new();
        if loses_a_score || !stale.is_empty() {
            kept.push(self.archive(&ours).context("cannot keep the earlier results")?);
        }
        let mut in_place = self.earlier.clone();
        for (name, hash) in &staged {
            let path = self.folder.join(name);
            if path.symlink_metadata().is_ok() && !ours.contains(name) && !name.starts_with(records::FOLDER) {
                kept.push(files::keep_aside(&path).or_else(|error| self.give_up(&in_place, error))?);
            }
            fs::create_dir_all(path.parent().unwrap_or(&self.folder))
                .and_then(|()| fs::rename(self.staging_path(name), &path))
                .with_context(|| format!("cannot write {}. Is it open in another program?", path.display()))
                .or_else(|error| self.give_up(&in_place, error))?;
            in_place.insert(name.clone(), hash.clone());
        }
        stale.into_iter().for_each(|name| _ = fs::remove_file(self.folder.join(name)));
        self.write_ledger(&staged)?;
        Ok(kept)
    }

    /// The files that were moved before an error are ours too, and the next run has to know that.
    fn give_up<T>(&self, in_place: &BTreeMap<String, String>, error: anyhow::Error) -> Result<T> {
        self.write_ledger(in_place)?;
        Err(error)
    }

    fn write_ledger(&self, hashes: &BTreeMap<String, String>) -> Result<()> {
        self.stage(LEDGER, serde_json::to_string(hashes)?)?;
        let ledger = self.folder.join(LEDGER);
        fs::rename(self.staging_path(LEDGER), &ledger)
            .with_context(|| format!("cannot write {}", ledger.display()))
    }

    /// Zips earlier results that this run does not replace in full, as when a student has been taken out.
    fn archive(&self, names: &BTreeSet<&String>) -> Result<PathBuf> {
        let draft = self.staging_path("earlier.zip");
        let mut zip = ZipWriter::new(File::create(&draft)?);
        for name in names {
            zip.start_file(name, SimpleFileOptions::default())?;
            std::io::copy(&mut File::open(self.folder.join(name))?, &mut zip)?;
        }
        zip.finish()?;
        let path = files::free_name(&self.folder.join("earlier.zip"));
        fs::rename(draft, &path)?;
        Ok(path)
    }

    fn staging_path(&self, name: &str) -> PathBuf {
        self.folder.join(STAGING).join(files::sha256([name]))
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        _ = fs::remove_dir_all(self.folder.join(STAGING));
    }
}
