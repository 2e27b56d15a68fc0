//! `[[design]]`: its keys and its tables.

use super::cluster::with_config;
use super::node::{Node, Result};
use super::splits::{read_splits, read_splits_file};
use super::workload::read_value_size;
use super::{Loader, unique_name};
use crate::base::{Fault, limits};
use crate::cluster::{ClusterSpec, TableDescriptor};
use crate::expr::{Fields, Template};
use crate::sim::{Design, Splits, TableSpec, Trap};
use crate::statement::{self, Create, CreateSplits, Statement};
use crate::workload::{KeySpec, Workload};

pub(super) fn read_designs(
    root: &Node,
    cluster: &ClusterSpec,
    workload: &Workload,
    loader: &mut Loader,
) -> Result<Vec<Design>> {
    let mut designs = Vec::<Design>::new();
    for (number, table) in (1..).zip(root.list("design")) {
        table.within(limits::DESIGNS, number)?;
        let name = unique_name(
            table,
            format!("design-{number}"),
            designs.iter().map(|design| &design.name),
        )?;
        let cluster = with_config(cluster.clone(), table)?;
        let tables = read_tables(table, workload, loader)?;
        for (spec, node) in tables.iter().zip([table].into_iter().chain(table.list("index"))) {
            let cluster_config = root
                .get("cluster")
                .and_then(|cluster| cluster.get("config").or(cluster.get("site")));
            let blamed =
                node.get("create").or(table.get("config")).or(cluster_config).unwrap_or(node);
            blamed.with(|_| statement::check_sizes(&spec.descriptor, &cluster.config))?;
            loader.notes.extend(descriptor_notes(&name, &spec.descriptor, root));
        }
        designs.push(Design {
            name,
            cluster,
            tables,
            column: table.read("column", |column| compile(column, &workload.fields, "column"))?,
            expect: table
                .list("expect")
                .iter()
                .map(|line| (line.text().into(), line.place()))
                .collect(),
        });
    }
    if designs.is_empty() {
        return Err(root.fault(
            "the scenario has no design",
            "add a [[design]] with a key, such as key = \"{md5(seq())}\"",
        ));
    }
    Ok(designs)
}

/// What the statement asks for and the simulator does not do.
fn descriptor_notes(design: &str, table: &TableDescriptor, root: &Node) -> Vec<String> {
    let (family, mut notes) = (&table.families[0], Vec::new());
    let has_ratio =
        root.get("workload").is_some_and(|workload| workload.get("compression").is_some());
    if let Some(codec) =
        family.values.get("COMPRESSION").filter(|codec| *codec != "NONE" && !has_ratio)
    {
        notes.push(format!(
            "`{design}` asks for {codec} compression, whose ratio depends on the data: sizes are \
             uncompressed unless [workload] gives one, as `compression = 4`."
        ));
    }
    if table.families.len() > 1 {
        notes.push(format!(
            "`{design}` has several column families; every write goes to `{}`.",
            family.name
        ));
    }
    notes
}

fn compile(node: &Node, fields: &Fields, stream_name: &str) -> Result<KeySpec> {
    let template = node.with(|text| Template::compile(text, fields, stream_name))?;
    Ok(KeySpec { template, place: node.place() })
}

/// The design's own table, then its indexes.
fn read_tables(design: &Node, workload: &Workload, loader: &mut Loader) -> Result<Vec<TableSpec>> {
    let mut tables = vec![read_table(design, "t", workload, loader)?];
    for (number, index) in (1..).zip(design.list("index")) {
        index.within(limits::INDEXES, number)?;
        let name = index.get("name").map_or(format!("index{number}"), |name| name.text().into());
        let table = read_table(index, &name, workload, loader)?;
        if tables.iter().any(|other| other.descriptor.name == table.descriptor.name) {
            let message = format!("the design has two tables named `{}`", table.descriptor.name);
            return Err(index
                .get("create")
                .or(index.get("name"))
                .unwrap_or(index)
                .fault(message, "rename the index"));
        }
        tables.push(table);
    }
    Ok(tables)
}

fn read_table(
    table: &Node,
    name: &str,
    workload: &Workload,
    loader: &mut Loader,
) -> Result<TableSpec> {
    let mut key = compile(table.require("key", "\"{md5(id)}\"")?, &workload.fields, name)?;
    let (mut descriptor, mut traps) = (TableDescriptor::new(name), Vec::new());
    let mut splits = Splits::Keys(Vec::new());
    if let Some(node) = table.get("create") {
        let statement = node.with(parse_create)?;
        let create = match table.get("splits") {
            None => node.with(|_| Create::read(&statement))?,
            Some(_) => {
                let (create, split_options) = node.with(|_| Create::read_attributes(&statement))?;
                let name = &create.descriptor.name;
                let note =
                    format!("The table `{name}` is split by `splits`, not as its `create` says.");
                loader.notes.extend((!split_options.is_empty()).then_some(note));
                create
            }
        };
        (descriptor, traps) = (create.descriptor, create.traps);
        splits = Splits::Keys(match create.splits {
            CreateSplits::Keys(keys) => keys,
            CreateSplits::File(path) => {
                read_splits_file(node, &node.with(|_| path.text())?, &mut traps, loader)?
            }
        });
    }
    if let Some(node) = table.get("splits") {
        splits = read_splits(node, &mut traps, loader)?;
    }
    let buckets = |node: &Node| {
        node.number(
            |n| (0.0..=256.0).contains(&n) && n.fract() == 0.0,
            "0 to 256 buckets, as Phoenix takes",
        )
    };
    if let Some(buckets) = table.read("phoenix_salt", buckets)? {
        key.template = key.template.with_phoenix_salt(buckets as u16);
        if matches!(&splits, Splits::Keys(keys) if keys.is_empty()) {
            splits = Splits::Keys((1..buckets as u16).map(|bucket| vec![bucket as u8]).collect());
        }
    }
    let traps =
        traps.into_iter().map(|trap| Trap { message: trap.message, fix: trap.hint }).collect();
    let value_size = read_value_size(table)?.unwrap_or(workload.value_size);
    Ok(TableSpec { descriptor, key, splits, value_size, traps })
}

fn parse_create(text: &str) -> std::result::Result<Statement, Fault> {
    let statement = Statement::parse(text)?;
    if statement.command != "create" {
        let fault = Fault::new(
            "this is not a `create` statement",
            "write it as: create 't', 'f', SPLITS => ['a', 'b']",
        );
        return Err(fault.at(statement.span));
    }
    Ok(statement)
}
