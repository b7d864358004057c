//! Writes the HTML page that `--html` asks for, without overwriting a file of any other kind.

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Result, anyhow};
use gloam_system::{AtomicFile, FileKind, is_stream};

/// An earlier report is recognised by its first bytes.
const REPORT_PAGE: FileKind = FileKind {
    name: "report page",
    start: b"<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width\">\n<title>",
};

/// A path that a page can be written to, and that holds either nothing or an earlier page.
pub struct ReportPage {
    path: PathBuf,
}

impl ReportPage {
    /// Checks the path. Call this before the run, so that a long run is not lost to a bad path.
    pub fn at(path: &Path) -> Result<Self> {
        let page = Self { path: path.to_owned() };
        REPORT_PAGE.check_replaceable(path).map_err(|cause| page.failure(cause))?;
        if !is_stream(path) {
            // Creating a temporary file and dropping it proves that the folder is writable.
            AtomicFile::replacing(path).map_err(|cause| page.failure(cause))?;
        }
        Ok(page)
    }

    pub fn write(self, html: &str) -> Result<()> {
        let written = if is_stream(&self.path) {
            fs::write(&self.path, html)
        } else {
            AtomicFile::replacing(&self.path).and_then(|file| file.commit_text(html))
        };
        written.map_err(|cause| self.failure(cause))
    }

    fn failure(&self, cause: io::Error) -> anyhow::Error {
        anyhow!("cannot write {}: {cause}. Give --html another path", self.path.display())
    }
}
