//! `load`, and the reports on what was loaded.

use std::path::Path;

use super::admin::happenings;
use super::call::{self, Blame, Call, Options, Result};
use super::session::Session;
use crate::base::text::{counted, grouped};
use crate::base::units::format_duration;
use crate::base::{Fault, limits, random};
use crate::cluster::rows::{Exact, RowStore};
use crate::cluster::{ClusterSpec, TableId};
use crate::expr::{Columns, Fields, Template};
use crate::report::{Subject, html, terminal};
use crate::sim::{self, Design, Mode, Plan, Splits, TableSpec};
use crate::statement::Value;
use crate::study::Run;
use crate::workload::{KeySpec, Schedule, Workload};

const RATE: f64 = 1_000.0;
const VALUE_SIZE: u64 = 100;

impl Session<Exact> {
    pub fn load(&mut self, call: &mut Call) -> Result {
        let table = self.enabled_table(call)?;
        let mut plan = self.plan(call, table)?;
        let design = plan.designs[0].clone();
        self.time_after(plan.workload.span())?;
        sim::forecast(&plan, &design, Some(Mode::Exact))?;
        let (asked, started) = (plan.workload.writes, self.cluster.clock.now);
        let (outcome, failure) = sim::load(&mut self.cluster, table, &plan, &mut |share| {
            call.console.progress(share);
            !call.console.is_interrupted()
        });
        self.explain_events(call);
        let writes = outcome.as_ref().map_or(0, |outcome| outcome.writes);
        *self.loaded.entry(table).or_default() += writes;
        let of = if writes < asked { format!("{} of ", grouped(writes)) } else { String::new() };
        let time = format_duration(self.cluster.clock.now - started);
        let happened = happenings(&self.cluster.log.counts);
        call.print(&format!("Loaded {of}{} in {time}{happened}.", counted(asked, "write")));
        if let Some(outcome) = outcome {
            plan.workload.writes = writes;
            self.run = Some(Run { plan, design, outcome });
        }
        Ok(failure.map_or(Ok(()), Err)?)
    }

    /// The load as a scenario with one design, whose table starts as this one stands.
    fn plan(&self, call: &Call, id: TableId) -> Result<Plan> {
        let options = call.options(3, &["FIELDS", "COLUMN", "RATE", "VALUE_SIZE"])?;
        let workload = self.workload(call, id, options)?;
        let table = &self.cluster.tables[id];
        let mut descriptor = table.descriptor.clone();
        let compile = |value: &Value, text: &str, stream| -> Result<KeySpec> {
            let template = Template::compile(text, &workload.fields, stream);
            let template = template.map_err(|fault| inside(call, value, text, fault))?;
            Ok(KeySpec { template, place: call.source.place(value.span.clone()) })
        };
        let key = compile(&call.arguments()[2], &call.arguments()[2].text()?, "key")?;
        let mut column = None;
        if let Some(value) = options.get("COLUMN") {
            let text = value.text()?;
            let (family, qualifier) = text.split_once(':').unwrap_or((&text, ""));
            let place = descriptor.find_family(family).blame(value)?;
            descriptor.families.swap(0, place);
            column = Some(compile(value, qualifier, "column")?);
        }
        let later = table.meta.regions()[1..].iter();
        let splits =
            Splits::Keys(later.map(|&it| self.cluster.regions[it].range.start.clone()).collect());
        let design = Design {
            name: descriptor.name.clone(),
            cluster: ClusterSpec {
                servers: self.cluster.live_servers().len(),
                ..self.cluster.spec.clone()
            },
            tables: vec![TableSpec {
                descriptor,
                key,
                splits,
                value_size: workload.value_size,
                traps: Vec::new(),
            }],
            column,
            expect: Vec::new(),
        };
        Ok(Plan {
            title: format!("A load into {}", design.name),
            seed: self.seed,
            workload,
            designs: vec![design],
            events: Vec::new(),
            notes: Vec::new(),
            text: call.source.text.clone(),
        })
    }

    fn workload(&self, call: &Call, table: TableId, options: Options) -> Result<Workload> {
        let value_size = match options.get("VALUE_SIZE") {
            Some(size) => limits::VALUE_SIZE.check(call::size(size)?).blame(size)?,
            None => VALUE_SIZE,
        };
        Ok(Workload {
            fields: self.fields(call, table, options.get("FIELDS"))?,
            schedule: Schedule::Steady(options.get("RATE").map_or(Ok(RATE), rate)?),
            writes: call::within(limits::LOAD, &call.arguments()[1])?,
            duration: None,
            backfill: false,
            start_ms: self.cluster.clock.now_ms(),
            value_size: value_size as u32,
            cells: 1,
            compression: self.cluster.tables[table].compression,
            burst: None,
            reads: Vec::new(),
            file: None,
        })
    }

    /// The user's own, then `id` and `ts` unless those are among them.
    fn fields(&self, call: &Call, table: TableId, own: Option<&Value>) -> Result<Fields> {
        let own = own.map_or(Ok(&[][..]), Value::hash)?;
        let texts = own.iter().map(|(name, expression)| Ok((name.text()?, expression.text()?)));
        let mut definitions = texts.collect::<Result<Vec<_>>>()?;
        let loaded = self.loaded.get(&table).copied().unwrap_or(0);
        for (name, text) in [("id", format!("seq({loaded}, 1)")), ("ts", "now_ms()".into())] {
            if definitions.iter().all(|it| it.0 != name) {
                definitions.push((name.into(), text));
            }
        }
        // A table's second load must not repeat the random draws of its first.
        let seed = if loaded == 0 { self.seed } else { random::draw(self.seed, loaded) };
        Fields::compile(&definitions, Columns::default(), seed).map_err(|(at, fault)| {
            match own.get(at) {
                Some((_, value)) => inside(call, value, &definitions[at].1, fault).into(),
                None => Fault { span: None, ..fault }.into(),
            }
        })
    }
}

fn rate(value: &Value) -> Result<f64> {
    let rate = value.text()?.parse().ok().filter(|&rate: &f64| rate > 0.0);
    let rate =
        rate.ok_or_else(|| value.fault("this is no rate", "give the rows a second, above 0"))?;
    limits::RATE.check(rate as u64).blame(value).and(Ok(rate))
}

/// Moves a fault in `text`, which ends the string `value`, to its place in the statement.
fn inside(call: &Call, value: &Value, text: &str, fault: Fault) -> Fault {
    let unclosed = call.source.text[value.span.clone()].strip_suffix(['\'', '"']);
    let start = unclosed.and_then(|it| it.strip_suffix(text)).map(|it| value.span.start + it.len());
    let within = fault.span.clone().zip(start).map(|(it, start)| start + it.start..start + it.end);
    Fault { span: Some(within.unwrap_or(value.span.clone())), ..fault }
}

impl<R: RowStore + 'static> Session<R> {
    /// `heatmap` and `report`.
    pub fn report(&self, call: &mut Call) -> Result {
        let Some(run) = &self.run else {
            let hint = "first run, say: load 't', 10000, '{id}'";
            return Err(Fault::new("nothing has been loaded", hint).into());
        };
        let Some(name) = call.arguments().first() else {
            call.console.write(&terminal::glance(run)?);
            return Ok(());
        };
        let (path, page) = (name.text()?, html::of_cluster(&run.plan.title, &Subject::of(run)?));
        call.console.save(Path::new(&path), &page, call.inputs).blame(name)?;
        call.print(&format!("Wrote {path}"));
        Ok(())
    }
}
