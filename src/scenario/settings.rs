//! Every setting of a scenario, declared once: for checking a file, for `--set` and for the schema.

use Shape::{Either, Flag, List, Map, Number, Size, Table, Tables, Text};

pub(super) struct Setting {
    pub name: &'static str,
    pub shape: Shape,
    pub about: &'static str,
}

#[derive(Clone, Copy)]
pub(super) enum Shape {
    Text,
    Number,
    /// Bytes, or text with a unit.
    Size,
    Flag,
    /// Of text.
    List,
    /// The user's own keys, each with one value.
    Map,
    Table(&'static [Setting]),
    Tables(&'static [Setting]),
    Either(&'static [Shape]),
}

macro_rules! settings {
    ($($name:literal: $shape:expr, $about:literal;)+) => {
        &[$(Setting { name: $name, shape: $shape, about: $about }),+]
    };
}

/// A table may hold one of each group. `--set` drops the others; a file that has two is refused.
pub(super) const RIVALS: [&[&str]; 6] = [
    &["duration", "writes"],
    &["rate", "phase", "time"],
    &["wave", "phase", "time"],
    &["start", "time"],
    &["file", "keys", "ycsb"],
    &["last", "latest"],
];

pub(super) const SCENARIO: &[Setting] = settings! {
    "title": Text, "Heads the reports.";
    "seed": Number, "Fixes every random draw. Default 1.";
    "cluster": Table(CLUSTER), "The servers and their settings.";
    "workload": Table(WORKLOAD), "The traffic, which every design gets alike.";
    "design": Tables(DESIGN), "One way to key and split the table.";
    "event": Tables(EVENT), "Something that an administrator, or bad luck, does during the run.";
};

const CLUSTER: &[Setting] = settings! {
    "servers": Number, "RegionServers at the start. Default 4.";
    "heap": Size, "Of each server. Default 32GiB.";
    "site": Text, "The path of an hbase-site.xml.";
    "split_at": Size, "The textbook model: a region splits at exactly this size.";
    "config": Map, "HBase's own keys, with HBase's meaning.";
    "capacity": Either(&[Flag, Table(CAPACITY)]), "Switches the time model on.";
};

const CAPACITY: &[Setting] = settings! {
    "writes": Number, "Writes that a server takes in a second.";
    "reads": Number, "Reads that a server takes in a second.";
    "flush": Size, "Bytes that a server flushes in a second.";
    "replay": Size, "Bytes of a dead server's log that a live one replays in a second.";
    "split_outage": Text, "How long a split or a merge closes a region.";
    "move_outage": Text, "How long a move closes a region.";
};

const WORKLOAD: &[Setting] = settings! {
    "writes": Number, "The run ends when this many writes are done.";
    "duration": Text, "The run stops after this long.";
    "rate": Either(&[Number, Text]), "Writes a second, or \"max\". Default 1000.";
    "wave": Number, "The rate swings by this share of itself, from 0 to 1.";
    "period": Text, "Of the wave. Default 1d.";
    "phase": Tables(PHASE), "A stretch of time with its own rate.";
    "start": Text, "When the run starts. Default 2024-01-01T00:00:00Z.";
    "value_size": Size, "Bytes in each cell. Default 100.";
    "cells": Number, "Cells in each write. Default 1.";
    "compression": Number, "Bytes written for each byte on disk. Default 1.";
    "burst": Number, "Writes in flight, over which heat is measured.";
    "fields": Map, "Each field of a record, with the expression that makes it.";
    "file": Text, "A CSV or TSV to replay; each column is a field.";
    "columns": List, "Names the columns of a file that has no header.";
    "separator": Text, "The character between a file's columns.";
    "time": Text, "The column or field whose times pace a file's rows.";
    "time_format": Text, "The Java date pattern of that column.";
    "keys": Text, "A file of finished rowkeys, one a line, as the field `key`.";
    "encoding": Text, "Of the data file. Default UTF-8, or what its byte-order mark says.";
    "ycsb": Text, "A YCSB workload file, whose keys are the field `key`.";
    "ycsb_phase": Text, "\"load\", \"run\" or \"both\", the default.";
    "read": Tables(READ), "A kind of read.";
};

const PHASE: &[Setting] = settings! {
    "duration": Text, "How long the phase lasts.";
    "rate": Number, "Writes a second at its start.";
    "to": Number, "Writes a second at its end, for a ramp.";
    "wave": Number, "The rate swings by this share of itself, from 0 to 1.";
    "period": Text, "Of the wave. Default 1d.";
};

const READ: &[Setting] = settings! {
    "name": Text, "Names the read in the reports.";
    "rate": Number, "Requests a second. Default 1.";
    "by": Either(&[Text, List]), "The fields that the reader knows.";
    "range": Text, "A field over which the reader wants a range.";
    "last": Text, "The range covers this much time.";
    "latest": Number, "The range covers this many rows, the newest.";
    "pick": Text, "Which earlier write is asked for: \"uniform\", the default, \"recent\" or \"zipf\".";
};

const DESIGN: &[Setting] = settings! {
    "name": Text, "Names the design in the reports.";
    "key": Text, "The rowkey's template.";
    "column": Text, "The qualifier's template, for wide rows.";
    "splits": Either(&[List, Table(SPLITS)]), "How the table is split when it is created.";
    "create": Text, "The table's `create` statement, as typed in the HBase shell.";
    "phoenix_salt": Number, "Phoenix's SALT_BUCKETS.";
    "config": Map, "HBase's own keys, laid over the cluster's.";
    "index": Tables(INDEX), "A secondary index, which takes one write for each write.";
    "expect": Either(&[Text, List]), "Conditions on the results; `run` exits with 1 if one fails.";
};

const INDEX: &[Setting] = settings! {
    "name": Text, "Names the index table.";
    "key": Text, "The template of its rowkey.";
    "value_size": Size, "Bytes in each of its cells. Default the workload's.";
    "splits": Either(&[List, Table(SPLITS)]), "How the table is split when it is created.";
    "create": Text, "The table's `create` statement, as typed in the HBase shell.";
    "phoenix_salt": Number, "Phoenix's SALT_BUCKETS.";
};

const SPLITS: &[Setting] = settings! {
    "file": Text, "A SPLITS_FILE.";
    "algo": Text, "HexStringSplit, DecimalStringSplit or UniformSplit.";
    "first": Text, "The algorithm's first row.";
    "last": Text, "The algorithm's last row.";
    "start": Text, "The first split key, as in Admin.createTable.";
    "end": Text, "The last split key.";
    "sample": Number, "Split at the quantiles of this many of the first keys.";
    "regions": Number, "How many regions to make.";
};

const EVENT: &[Setting] = settings! {
    "at": Text, "When, from the start of the run.";
    "do": Text, "An admin statement of the shell.";
    "every": Text, "Repeats it at this interval.";
};

impl Shape {
    /// The shape itself, or each that it allows.
    pub fn choices(&self) -> &[Shape] {
        match self {
            Either(shapes) => shapes,
            only => std::slice::from_ref(only),
        }
    }

    /// The settings inside it, where it is or may be a table.
    pub fn settings(&self) -> &'static [Setting] {
        let inner = self.choices().iter().find_map(|shape| match shape {
            Table(settings) | Tables(settings) => Some(*settings),
            _ => None,
        });
        inner.unwrap_or_default()
    }
}

/// The dotted path of every setting at or under `settings`, parents first.
pub(super) fn paths(settings: &[Setting]) -> Vec<String> {
    let with_children = |setting: &Setting| {
        let name = setting.name;
        let children = paths(setting.shape.settings()).into_iter();
        [name.to_owned()].into_iter().chain(children.map(move |child| format!("{name}.{child}")))
    };
    settings.iter().flat_map(with_children).collect()
}
