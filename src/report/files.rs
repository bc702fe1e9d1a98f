//! The files of `--report`.

use std::path::{Path, PathBuf};

use super::{Format, Style};
use crate::engine::Report;
use crate::error::{Error, Result};
use crate::output::OutputFile;

pub(crate) struct ReportFiles<'a>(Vec<(&'a Path, Format, Style)>);

impl<'a> ReportFiles<'a> {
    /// Fails on a name that tells no format, so make this before the run.
    pub fn new(paths: &'a [PathBuf], max_findings: Option<u64>) -> Result<Self> {
        let file = |path: &'a PathBuf| {
            let format = Format::of_path(path)?;
            Ok((path.as_path(), format, Style::plain(format, max_findings)))
        };
        paths.iter().map(file).collect::<Result<_>>().map(Self)
    }

    /// The most findings that any of the files lists.
    pub fn max_findings(&self) -> Option<u64> {
        self.0
            .iter()
            .filter_map(|(.., style)| style.max_findings)
            .max()
    }

    /// Each file appears whole or not at all. A failure goes into the report's errors.
    pub fn write(&self, report: &mut Report) {
        for &(path, format, style) in &self.0 {
            let written = OutputFile::create(path).and_then(|mut file| {
                super::write(report, format, style, &mut file)
                    .map_err(|error| file.error(error))?;
                file.commit()
            });
            report.errors.extend(written.err());
        }
    }
}

impl Format {
    /// The format that a report file's extension asks for.
    pub(super) fn of_path(path: &Path) -> Result<Self> {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        match extension.to_str() {
            Some("txt") => Ok(Self::Text),
            Some("json") => Ok(Self::Json),
            Some("csv") => Ok(Self::Csv),
            Some("xml") => Ok(Self::Junit),
            Some("md") => Ok(Self::Markdown),
            Some("html") => Ok(Self::Html),
            _ => Err(Error::invalid(format!(
                "cannot tell the format of the report {}; \
                 end its name in .txt, .json, .csv, .xml (JUnit), .md or .html",
                path.display()
            ))),
        }
    }
}
