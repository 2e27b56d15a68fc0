//! What a design's run took for granted.

use crate::base::text::{counted, grouped};
use crate::base::units::{format_duration, format_size};
use crate::report::words;
use crate::study::{DesignResult, Run};

pub fn assumptions(design: &DesignResult, run: &Run) -> Vec<(&'static str, String)> {
    let (cluster, workload, table) =
        (&run.design.cluster, &run.plan.workload, &run.design.tables[0]);
    let config = table.descriptor.config(&cluster.config).expect("the run has read these settings");
    let splitting = match table.descriptor.split_enabled {
        true => format!("{:?}, limit {}", config.split_policy, format_size(config.max_filesize)),
        false => "switched off".into(),
    };
    let capacity = cluster.capacity.as_ref().map_or("not modelled: nothing waits".into(), |it| {
        let [writes, reads] = [it.writes, it.reads].map(|rate| grouped(rate as u64));
        format!("modelled: {writes} writes or {reads} reads a second, a server")
    });
    let (servers, heap) = (counted(cluster.servers as u64, "server"), format_size(cluster.heap));
    let (cells, value) = (counted(workload.cells.into(), "cell"), workload.value_size.into());
    vec![
        ("Run", words::extent(design)),
        ("Cluster", format!("{servers} at the start, each with a heap of {heap}")),
        ("Table", format!("{} at the start", counted(first_regions(run), "region"))),
        ("A write", format!("{cells} with a value of {}", format_size(value))),
        ("Split policy", splitting),
        ("Flush size", format_size(config.flush_size)),
        ("Balancer period", format_duration(config.balancer_period)),
        ("Burst", counted(workload.burst_size(cluster.servers), "consecutive write")),
        ("Capacity", capacity),
    ]
}

fn first_regions(run: &Run) -> u64 {
    run.outcome.first_regions(0).count() as u64
}
