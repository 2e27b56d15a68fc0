//! The files that `run --html` and `run --out` write.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::Failure;
use super::output::{OutputFile, write_all};
use crate::report::{Subject, csv, html, json, svg};
use crate::sim::Plan;
use crate::study::Study;

/// In the order in which [`ReportFiles::write`] makes them; the heatmaps follow.
const FOLDER: [&str; 5] =
    ["report.html", "results.json", "regions.csv", "timeline.csv", "events.csv"];

pub struct ReportFiles {
    page: Option<OutputFile>,
    folder: Vec<OutputFile>,
}

impl ReportFiles {
    /// Refuses, before anything runs, a file that could not be written.
    pub fn new(
        page: Option<&Path>,
        folder: Option<&Path>,
        plans: &[Plan],
        inputs: &[PathBuf],
    ) -> Result<Self, Failure> {
        let heatmaps = svg::names(plans.iter().flat_map(|plan| &plan.designs));
        let names = FOLDER.into_iter().chain(heatmaps.iter().map(String::as_str));
        let files = names.filter_map(|name| Some(OutputFile::in_folder(folder?, name, inputs)));
        Ok(Self {
            page: page.map(|path| OutputFile::new(path, inputs)).transpose()?,
            folder: files.collect::<Result<_, _>>()?,
        })
    }

    pub fn write(
        &self,
        study: &Study,
        overrides: &[String],
        threads: usize,
        out: &mut dyn Write,
    ) -> Result<(), Failure> {
        if self.page.is_none() && self.folder.is_empty() {
            return Ok(());
        }
        let subjects = Subject::all(study, threads)?;
        let mut contents = vec![html::of_study(study, &subjects, overrides).into_bytes()];
        if !self.folder.is_empty() {
            contents.push(json::render(study, false).into_bytes());
            contents.extend([csv::regions(study), csv::timeline(study), csv::events(study)]);
            contents.extend(svg::render(study, &subjects).into_iter().map(String::into_bytes));
        }
        let files = self.page.iter().zip(&contents).chain(self.folder.iter().zip(&contents));
        write_all(&files.map(|(file, bytes)| (file, &bytes[..])).collect::<Vec<_>>(), out)
    }
}
