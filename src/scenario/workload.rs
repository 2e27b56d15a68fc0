//! `[workload]`: its fields and data, its sizes and its reads.

use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8};

use super::Loader;
use super::node::{Node, Result};
use super::pace::{DEFAULT_RATE, Pace};
use super::rows::{Layout, Rows, read_keys, read_table};
use super::ycsb::{Phases, Ycsb};
use crate::base::units::{parse_size, seconds};
use crate::base::{Fault, Source, limits};
use crate::cluster::ClusterSpec;
use crate::expr::{Columns, Fields};
use crate::workload::{Extent, Pick, Read, Workload};

/// Each of these settings has no effect without one of those beside it.
const DEPENDENT: [(&str, &[&str]); 7] = [
    ("period", &["wave"]),
    ("columns", &["file"]),
    ("separator", &["file"]),
    ("time", &["file"]),
    ("time_format", &["time"]),
    ("encoding", &["file", "keys", "ycsb"]),
    ("ycsb_phase", &["ycsb"]),
];

pub(super) fn read_workload(
    root: &Node,
    cluster: &ClusterSpec,
    seed: u64,
    loader: &mut Loader,
) -> Result<Workload> {
    // The top level shares no name with a workload, so it stands in for one that is left out.
    let table = root.get("workload").unwrap_or(root);
    DEPENDENT.iter().try_for_each(|(name, others)| table.needs(name, others))?;
    let ycsb = table.read("ycsb", |path| {
        let phases = table.read("ycsb_phase", |phases| phases.choice(&Phases::NAMES))?;
        Ycsb::read(&read_data(table, path, loader)?, phases.unwrap_or(Phases::Both))
    })?;
    let (columns, file) = match read_rows(root, table, loader)? {
        Some(Rows { columns, file }) => (columns, Some(file)),
        None => (Columns::default(), None),
    };
    let text = |name| Some(table.get(name)?.text().to_owned());
    let columns = Columns { dated: text("time").zip(text("time_format")), ..columns };
    let fields = compile_fields(table, ycsb.as_ref(), columns, seed)?;
    let pace = match table.get("time").zip(file.as_ref()) {
        Some((time, file)) => Pace::from_times(table, time, &fields, file, &mut loader.notes)?,
        None => Pace::from_rate(
            table,
            cluster,
            ycsb.as_ref().and_then(|ycsb| ycsb.rate).unwrap_or(DEFAULT_RATE),
        )?,
    };
    let rows = file.as_ref().map(|file| file.lines.len() as u64);
    let (writes, duration) = pace.length(table, rows.or(ycsb.as_ref().map(|ycsb| ycsb.writes)))?;
    let (value_size, cells) = ycsb.as_ref().map_or((100, 1), |ycsb| (ycsb.value_size, ycsb.cells));
    let ratio = |node: &Node| {
        node.number(|ratio| ratio >= 1.0, "1 or more: 4 means a quarter the size on disk")
    };
    let mut workload = Workload {
        reads: read_reads(table, &fields)?,
        fields,
        schedule: pace.schedule,
        writes,
        duration,
        backfill: pace.backfill,
        start_ms: pace.start_ms,
        value_size: read_value_size(table)?.unwrap_or(value_size as u32),
        cells: table.read("cells", |cells| cells.count(limits::CELLS))?.unwrap_or(cells) as u32,
        compression: table.read("compression", ratio)?.unwrap_or(1.0),
        burst: table.read("burst", |burst| burst.count(limits::BURST))?,
        file: file.map(Arc::new),
    };
    if let Some(ycsb) = ycsb {
        workload.reads.extend(ycsb.read_by_key(&workload.fields, seconds(workload.span()), writes));
        loader.notes.extend(ycsb.notes);
    }
    Ok(workload)
}

pub(super) fn read_value_size(table: &Node) -> Result<Option<u32>> {
    table.read("value_size", |it| Ok(it.within(limits::VALUE_SIZE, it.with(parse_size)?)? as u32))
}

fn read_data(table: &Node, path: &Node, loader: &mut Loader) -> Result<Source> {
    let encoding = table.read("encoding", |name| {
        let wanted = "a name such as \"utf-16le\", \"windows-1252\", \"gbk\" or \"shift_jis\"";
        Encoding::for_label_no_replacement(name.text().as_bytes())
            .ok_or_else(|| name.unsuitable(wanted))
    })?;
    loader.files.read_as(path, path.text(), limits::DATA_FILE, encoding.unwrap_or(UTF_8))
}

fn read_rows(root: &Node, table: &Node, loader: &mut Loader) -> Result<Option<Rows>> {
    let Some(path) = table.get("file") else {
        let rows = table.read("keys", |path| read_keys(&read_data(table, path, loader)?))?;
        loader.notes.extend(rows.as_ref().and_then(sorted_note));
        return Ok(rows);
    };
    let separator = table.read("separator", |node| match node.text().as_bytes() {
        &[byte] => Ok(byte),
        br"\t" => Ok(b'\t'),
        _ => Err(node.unsuitable("one ASCII character, such as \";\" or \"\\t\"")),
    })?;
    let names = table.list("columns").iter().map(|name| name.text().into()).collect();
    let layout = Layout { separator, names, expressions: expressions(root, table).to_lowercase() };
    read_table(&read_data(table, path, loader)?, &layout).map(Some)
}

fn sorted_note(Rows { columns, file }: &Rows) -> Option<String> {
    (columns.rows() >= 100 && columns.values[0].iter().is_sorted()).then(|| {
        format!(
            "The keys of {} are sorted, and are written in that order. If they come from a scan, \
             their true order is lost, and any key looks as if it rose with time.",
            file.name
        )
    })
}

/// All the text in which the scenario may name a column.
fn expressions(root: &Node, workload: &Node) -> String {
    let tables =
        root.list("design").iter().flat_map(|design| design.list("index").iter().chain([design]));
    let templates = tables.flat_map(|table| [table.list("key"), table.list("column")]).flatten();
    let placeholders = templates.flat_map(|template| {
        template.text().split('{').skip(1).filter_map(|rest| rest.split('}').next())
    });
    let reads = workload
        .list("read")
        .iter()
        .flat_map(|read| [read.list("by"), read.list("range")])
        .flatten();
    let fields = workload.list("fields").iter().flat_map(Node::children);
    let others = fields.chain(reads).chain(workload.list("time")).map(Node::text);
    placeholders.chain(others).collect::<Vec<_>>().join("\n")
}

fn compile_fields(
    table: &Node,
    ycsb: Option<&Ycsb>,
    columns: Columns,
    seed: u64,
) -> Result<Fields> {
    let own = table.get("fields").map(Node::entries).unwrap_or_default();
    let mut definitions = ycsb.map(|ycsb| ycsb.fields.clone()).unwrap_or_default();
    let generated = definitions.len();
    definitions.extend(own.iter().map(|(name, node)| (name.clone(), node.text().to_owned())));
    Fields::compile(&definitions, columns, seed).map_err(|(at, fault)| {
        match at.checked_sub(generated) {
            Some(at) => own[at].1.blame(fault),
            None => table.get("ycsb").unwrap_or(table).blame(Fault { span: None, ..fault }),
        }
    })
}

fn read_reads(workload: &Node, fields: &Fields) -> Result<Vec<Read>> {
    const PICKS: [(&str, Pick); 3] =
        [("uniform", Pick::Uniform), ("recent", Pick::Recent), ("zipf", Pick::Zipf)];
    let field = |node: &Node| node.with(|name| fields.id(name.trim_matches('`')));
    let mut reads = Vec::<Read>::new();
    for (number, table) in (1..).zip(workload.list("read")) {
        table.within(limits::READS, number)?;
        table.needs("range", &["last", "latest"])?;
        ["last", "latest"].iter().try_for_each(|extent| table.needs(extent, &["range"]))?;
        let last = table.read("last", Node::duration)?.map(Extent::Last);
        let latest = table.read("latest", |rows| rows.count(limits::WRITES))?.map(Extent::Latest);
        let by: Vec<_> = table.list("by").iter().map(field).collect::<Result<_>>()?;
        let range = table.read("range", |node| match field(node)? {
            id if by.contains(&id) => Err(node
                .fault("the reader knows this field, so it has no range", "take it out of `by`")),
            id => Ok(id),
        })?;
        reads.push(Read {
            name: super::unique_name(
                table,
                format!("read {number}"),
                reads.iter().map(|read| &read.name),
            )?,
            rate: table.read("rate", Node::rate)?.unwrap_or(1.0),
            range: range.zip(last.or(latest)),
            by,
            pick: table.read("pick", |pick| pick.choice(&PICKS))?.unwrap_or(Pick::Uniform),
        });
    }
    Ok(reads)
}
