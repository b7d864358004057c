//! The file that `--html` names.

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Result, anyhow};
use gloam_system::{AtomicFile, FileKind, is_stream};

const REPORT_PAGE: FileKind = FileKind {
    name: "report page",
    start: b"<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width\">\n<title>",
};

/// A place where a page can be written, and where it replaces nothing but an earlier one.
pub struct ReportPage(PathBuf);

impl ReportPage {
    /// Called before the run, so that none is made in vain.
    pub fn at(path: &Path) -> Result<Self> {
        let page = Self(path.to_owned());
        REPORT_PAGE.check_replaceable(path).map_err(|cause| page.failure(cause))?;
        if !is_stream(path) {
            // A draft that is dropped proves that the folder takes a file.
            AtomicFile::replacing(path).map_err(|cause| page.failure(cause))?;
        }
        Ok(page)
    }

    pub fn write(self, html: &str) -> Result<()> {
        let written = match is_stream(&self.0) {
            true => fs::write(&self.0, html),
            false => AtomicFile::replacing(&self.0).and_then(|draft| draft.commit_text(html)),
        };
        written.map_err(|cause| self.failure(cause))
    }

    fn failure(&self, cause: io::Error) -> anyhow::Error {
        anyhow!("cannot write {}: {cause}. Give --html another path", self.0.display())
    }
}
