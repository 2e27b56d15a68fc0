//! Puts candidates together, and chooses the few that are worth a run.

use super::candidate::{Candidate, Change};
use super::identity::Identity;
use super::screen::Screen;
use super::starts::{Opening, Start, Workshop};
use crate::base::{Diagnostic, parallel};
use crate::cluster::TableId;
use crate::sim::{Design, Plan};
use crate::workload::{KeySpec, Read, ReadCost, Workload};

/// A candidate's reads are counted on this many writes at most.
const COST_SAMPLES: u64 = 2_048;

pub struct Search<'a> {
    workload: &'a Workload,
    screen: &'a Screen<'a>,
    own: Design,
    threads: usize,
}

impl<'a> Search<'a> {
    pub fn new(plan: &'a Plan, screen: &'a Screen, own: Design, threads: usize) -> Self {
        Self { workload: &plan.workload, screen, own, threads }
    }

    pub fn own(&self) -> Result<Candidate, Diagnostic> {
        self.screened(self.own.clone(), Change::Nothing, "Your design.".into())
    }

    /// Each field that identifies a row, with a template of it alone.
    pub fn row_identity(&self) -> Result<Vec<(String, KeySpec)>, Diagnostic> {
        let workshop = self.workshop(&self.own, 0)?;
        let values = workshop.identity.atoms.iter().map(|atom| &atom.value);
        values.map(|value| Ok((value.clone(), workshop.key(&format!("{{{value}}}"))?))).collect()
    }

    /// The best first. An index that does not spread is given the best key of its own beforehand.
    pub fn candidates(&self, own: &Candidate) -> Result<Vec<Candidate>, Diagnostic> {
        let (mut base, mut cures) = (own.design.clone(), String::new());
        for table in 1..base.tables.len() {
            if !self.screen.mark(&base.tables[table])?.spreads
                && let Some(best) =
                    ranked(self.variants(&base, table)?, own).into_iter().find(|it| it.spreads)
            {
                cures += &format!(
                    " For the index `{}`: {}",
                    base.tables[table].descriptor.name, best.idea
                );
                base = best.design;
            }
        }
        let mut candidates = self.variants(&base, 0)?;
        if !cures.is_empty() {
            candidates.push(self.screened(base, Change::Index, "Your table as it is.".into())?);
            candidates.iter_mut().for_each(|candidate| candidate.idea += &cures);
        }
        Ok(ranked(candidates, own))
    }

    fn workshop<'w>(
        &'w self,
        design: &'w Design,
        table: TableId,
    ) -> Result<Workshop<'w>, Diagnostic> {
        let (workload, own) = (self.workload, &design.tables[table]);
        let stream = if table == 0 { "t" } else { &own.descriptor.name };
        let is_phoenix = design.tables.iter().any(|it| it.key.template.phoenix_salt().is_some());
        let mut identity = Identity::of(workload, &own.key)?;
        if is_phoenix {
            identity.separator = r"\x00";
        }
        Ok(Workshop { stream, workload, screen: self.screen, own, is_phoenix, identity })
    }

    fn screened(
        &self,
        design: Design,
        change: Change,
        idea: String,
    ) -> Result<Candidate, Diagnostic> {
        let marks = design.tables.iter().map(|table| self.screen.mark(table));
        let marks = marks.collect::<Result<Vec<_>, _>>()?;
        let (spreads, heat) = (marks.iter().all(|mark| mark.spreads), marks[0].heat);
        let reads = self.costs(&design, 0..design.tables.len())?;
        Ok(Candidate { design, change, idea, spreads, heat, reads, standing: 0 })
    }

    /// Each read on the cheapest of these tables.
    fn costs(
        &self,
        design: &Design,
        tables: impl Iterator<Item = TableId> + Clone,
    ) -> Result<Vec<(f64, ReadCost)>, Diagnostic> {
        let samples = (self.workload.writes / 16).clamp(128, COST_SAMPLES);
        let cost = |read: &Read| {
            Ok((read.rate, design.cheapest_table(self.workload, read, tables.clone(), samples)?.1))
        };
        self.workload.reads.iter().map(cost).collect()
    }

    /// The designs that differ from `base` in one table: those that spread, or else all.
    fn variants(&self, base: &Design, table: TableId) -> Result<Vec<Candidate>, Diagnostic> {
        let workshop = self.workshop(base, table)?;
        let (orders, known) = orders(&workshop.identity, &self.workload.reads);
        let screen = |start: Start| workshop.openings(&start, &orders[0]);
        let openings = parallel::map(self.threads, workshop.starts(&orders, &known), screen);
        let mut openings: Vec<Opening> =
            openings.into_iter().collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect();
        if openings.iter().any(|opening| opening.mark.spreads) {
            openings.retain(|opening| opening.mark.spreads);
        }
        let mut variants: Vec<(&Opening, Design)> = Vec::new();
        for (opening, order) in
            openings.iter().flat_map(|it| orders.iter().map(move |order| (it, order)))
        {
            let mut design = base.clone();
            design.tables[table] = workshop.table(&opening.start, order, opening.splits.clone())?;
            let text = |design: &Design| design.tables[table].key.template.text().to_owned();
            if !variants
                .iter()
                .any(|it| it.0.splits == opening.splits && text(&it.1) == text(&design))
            {
                variants.push((opening, design));
            }
        }
        let others = (0..base.tables.len()).filter(|&other| other != table);
        let elsewhere = if base.tables.len() > 1 { self.costs(base, others)? } else { Vec::new() };
        let candidates = parallel::map(self.threads, variants, |(opening, design)| {
            let mut reads = self.costs(&design, table..table + 1)?;
            for (read, other) in reads
                .iter_mut()
                .zip(&elsewhere)
                .filter(|(own, other)| other.1.effort() < own.1.effort())
            {
                read.clone_from(other);
            }
            let (change, idea, mark) =
                (opening.start.change(), workshop.idea(opening), opening.mark);
            Ok(Candidate {
                design,
                change,
                idea,
                spreads: mark.spreads,
                heat: mark.heat,
                reads,
                standing: 0,
            })
        });
        candidates.into_iter().collect()
    }
}

/// The user's order of the atoms and the best for each read: what it knows, its range, the rest.
/// Also the atoms that each read knows.
fn orders(identity: &Identity, reads: &[Read]) -> (Vec<Vec<usize>>, Vec<Vec<usize>>) {
    let all: Vec<usize> = (0..identity.atoms.len()).collect();
    let (mut orders, mut known) = (vec![all.clone()], Vec::new());
    for read in reads {
        let lineage = |atom: usize| identity.atoms[atom].lineage.iter();
        let is_known = |&atom: &usize| lineage(atom).any(|id| read.by.contains(id));
        let is_range =
            |&atom: &usize| lineage(atom).any(|id| read.range.is_some_and(|it| it.0 == *id));
        let mut order = all.clone();
        order.sort_by_key(|atom| (!is_known(atom), !is_range(atom)));
        known.push(all.iter().copied().filter(is_known).collect());
        orders.extend((!orders.contains(&order)).then_some(order));
    }
    (orders, known)
}

/// By whether they spread, the reads that they lose, the readers' effort, and then simplicity.
/// Where none spreads, by heat.
fn ranked(mut candidates: Vec<Candidate>, own: &Candidate) -> Vec<Candidate> {
    let class = |candidate: &Candidate| (!candidate.spreads, candidate.reads_lost(own));
    let mut order: Vec<usize> = (0..candidates.len()).collect();
    order.sort_by(|&a, &b| {
        let (a, b) = (&candidates[a], &candidates[b]);
        class(a).cmp(&class(b)).then(a.effort().total_cmp(&b.effort()))
    });
    let mut leader = 0;
    for (place, &at) in order.iter().enumerate() {
        let (best, candidate) = (&candidates[order[leader]], &candidates[at]);
        if class(best) != class(candidate) || !candidate.ties_with(best) {
            leader = place;
        }
        candidates[at].standing = leader;
    }
    let heat = |candidate: &Candidate| {
        if candidate.spreads { 0 } else { 1 + (candidate.heat * 1e3) as u32 }
    };
    candidates.sort_by_key(|candidate| (heat(candidate), candidate.standing, candidate.change));
    candidates
}

/// Takes up to `count` from the ranked `pool`, and names them: the best, those that are cheaper for
/// some read than all before them, and those that tie with the best in another way.
pub fn take_best(
    pool: &mut Vec<Candidate>,
    count: usize,
    mut names: Vec<String>,
) -> Vec<Candidate> {
    let mut chosen: Vec<Candidate> = pool.drain(..pool.len().min(1)).collect();
    while let Some(first) = chosen.first().filter(|first| first.spreads && chosen.len() < count) {
        let is_unbeaten =
            |it: &Candidate| it.spreads && chosen.iter().all(|other| it.wins_a_read(other));
        let is_another_way = |it: &Candidate| {
            it.spreads
                && !first.wins_a_read(it)
                && chosen.iter().all(|other| other.change != it.change)
        };
        let place =
            pool.iter().position(is_unbeaten).or_else(|| pool.iter().position(is_another_way));
        let Some(place) = place else { break };
        chosen.push(pool.remove(place));
    }
    for candidate in &mut chosen {
        let (plain, mut number) = (candidate.change.name(), 1);
        candidate.design.name = plain.into();
        while names.contains(&candidate.design.name) {
            number += 1;
            candidate.design.name = format!("{plain}-{number}");
        }
        names.push(candidate.design.name.clone());
    }
    chosen
}
