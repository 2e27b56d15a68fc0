//! One family of one region: its rows and its files.

use std::sync::OnceLock;

use super::rows::{Context, RowStore, Written};
use crate::base::units::Micros;

pub struct Store<R: RowStore> {
    pub rows: R,
    /// Oldest first.
    pub files: Vec<StoreFile<R>>,
    /// The file that a flush is still writing.
    pub(super) snapshot: Option<StoreFile<R>>,
    /// When the references that were compacted away are archived. Until then they bar a split.
    pub(super) archived_at: Micros,
}

pub struct StoreFile<R: RowStore> {
    pub rows: R::File,
    /// On disk. A reference gives the length of the whole file that it points to.
    pub length: u64,
    pub is_reference: bool,
    pub(super) oldest_ms: i64,
    pub(super) newest_ms: i64,
    pub(super) written_at: Micros,
    /// The compaction that is reading it.
    pub(super) compaction: Option<u32>,
    /// A region that cannot split asks for this at every flush.
    mid_row: OnceLock<Option<Box<[u8]>>>,
}

impl<R: RowStore> Store<R> {
    pub(super) fn new(rows: R, files: Vec<StoreFile<R>>) -> Self {
        Self { rows, files, snapshot: None, archived_at: 0 }
    }

    /// What the split policy sees: file lengths, without the memstore.
    pub fn size(&self) -> u64 {
        self.files.iter().map(|file| file.length).sum()
    }

    /// The rows of every file, that of a flush under way included.
    pub fn file_rows(&self) -> Vec<&R::File> {
        self.files.iter().chain(&self.snapshot).map(|file| &file.rows).collect()
    }

    pub(super) fn has_references(&self, now: Micros) -> bool {
        now < self.archived_at || self.files.iter().any(|file| file.is_reference)
    }

    /// The middle row of the oldest of the longest files; no other is tried.
    pub(super) fn mid_row(&self, context: &Context<R>) -> Option<&[u8]> {
        let file = self.files.iter().rev().max_by_key(|file| file.length)?;
        file.mid_row
            .get_or_init(|| self.rows.mid_row(&file.rows, context).map(Into::into))
            .as_deref()
    }

    /// The daughters' stores. A file on both sides of `point` becomes two references; one that lies
    /// on one side is linked, which bars no split.
    pub(super) fn split(self, point: &[u8], shared: &R::Shared) -> [Self; 2] {
        let mut daughters = [Vec::new(), Vec::new()];
        for StoreFile { rows, length, oldest_ms, newest_ms, written_at, .. } in self.files {
            let sides = self.rows.divide(rows, point, shared);
            let is_reference = sides.iter().all(Option::is_some);
            for (files, side) in daughters.iter_mut().zip(sides) {
                files.extend(side.map(|rows| StoreFile {
                    is_reference,
                    ..StoreFile::new(Written { rows, length, oldest_ms, newest_ms }, written_at)
                }));
            }
        }
        let ([lower, upper], [lower_files, upper_files]) =
            (self.rows.split(point, shared), daughters);
        [Self::new(lower, lower_files), Self::new(upper, upper_files)]
    }

    /// The store of a merged region, in which every file is a reference.
    pub(super) fn merge(parents: Vec<Self>, shared: &R::Shared) -> Self {
        let (rows, files): (Vec<_>, Vec<_>) =
            parents.into_iter().map(|it| (it.rows, it.files)).unzip();
        let mut files: Vec<StoreFile<R>> = files.into_iter().flatten().collect();
        files.sort_by_key(|file| file.written_at);
        files.iter_mut().for_each(|file| file.is_reference = true);
        Self::new(R::merge(rows, shared), files)
    }
}

impl<R: RowStore> StoreFile<R> {
    /// A reference stands for about half of its file.
    pub(super) fn bytes_held(&self) -> u64 {
        self.length >> u8::from(self.is_reference)
    }

    pub(super) fn new(written: Written<R>, written_at: Micros) -> Self {
        let Written { rows, length, oldest_ms, newest_ms } = written;
        Self {
            rows,
            length,
            is_reference: false,
            oldest_ms,
            newest_ms,
            written_at,
            compaction: None,
            mid_row: OnceLock::new(),
        }
    }
}
