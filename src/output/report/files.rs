//! The files of `--report`.

use std::path::{Path, PathBuf};

use super::{Format, Style};
use crate::output::Report;
use crate::settings::Settings;
use crate::support::error::{Error, Result};
use crate::support::output_file::{OutputFile, is_stream};

pub(crate) struct ReportFiles<'a> {
    files: Vec<(&'a Path, Format, Style)>,
    were_written: bool,
}

impl<'a> ReportFiles<'a> {
    /// Fails on a name that tells no format, so make this before the run.
    pub fn new(settings: &'a Settings) -> Result<Self> {
        let max_findings = settings.max_findings.map(|limit| limit.0);
        let file = |path: &'a PathBuf| {
            let format = Format::of_path(path)?;
            Ok((path.as_path(), format, Style::plain(format, max_findings)))
        };
        Ok(Self {
            files: settings.report.iter().map(file).collect::<Result<_>>()?,
            were_written: false,
        })
    }

    /// The most findings that any of the files lists.
    pub fn max_findings(&self) -> Option<u64> {
        self.files
            .iter()
            .filter_map(|(.., style)| style.max_findings)
            .max()
    }

    pub fn draw_grids(&self) -> bool {
        self.files
            .iter()
            .any(|&(_, format, _)| format == Format::Html)
    }

    /// Each file appears whole or not at all. A failure goes into the report's errors, and so into
    /// the other files.
    pub fn write(&mut self, report: &mut Report) {
        let known_errors = report.errors.len();
        self.files.retain(|&(path, format, style)| {
            let written = OutputFile::create(path).and_then(|mut file| {
                super::write(report, format, style, &mut file)
                    .map_err(|error| file.error(error))?;
                file.commit()
            });
            let is_written = written.map_err(|error| report.errors.push(error)).is_ok();
            if !is_written && self.were_written {
                // What this run wrote there before may say that it passed.
                let _ = std::fs::remove_file(path);
            }
            // A pipe cannot be written a second time.
            is_written && !is_stream(path)
        });
        self.were_written = true;
        if report.errors.len() > known_errors {
            self.write(report);
        }
    }

    /// Adds a failure that came after the files were written, and writes them again.
    pub fn amend(&mut self, report: &mut Report, outcome: Result<()>) {
        if let Err(error) = outcome {
            report.errors.push(error);
            self.write(report);
        }
    }
}

impl Format {
    /// The format that a report file's extension asks for.
    pub(super) fn of_path(path: &Path) -> Result<Self> {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let known = Self::ALL.iter();
        let known = known.filter_map(|&format| Some((format.writer().0?, format)));
        if let Some((_, format)) = known.clone().find(|&(name, _)| extension == name) {
            return Ok(format);
        }
        let endings: Vec<_> = known
            .map(|(name, format)| format!(".{name} ({format})"))
            .collect();
        Err(Error::invalid(format!(
            "cannot tell the format of the report {}; end its name in one of {}",
            path.display(),
            endings.join(", ")
        )))
    }
}
