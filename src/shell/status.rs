//! `status`, with those of HBase's metrics that the simulator has.

use super::call::{Blame, Call, Result};
use super::meta::PORT;
use super::session::Session;
use crate::base::Fault;
use crate::base::units::MIB;
use crate::cluster::rows::RowStore;
use crate::cluster::{RegionId, ServerState, server_name};
use crate::key::to_string_binary;

const FORMATS: [&str; 3] = ["summary", "simple", "detailed"];

impl<R: RowStore + 'static> Session<R> {
    pub fn status(&self, call: &mut Call) -> Result {
        let format = call.arguments().first().map_or(Ok("summary".into()), |it| it.text())?;
        match format.as_str() {
            "summary" => call.print(&self.status_summary()),
            "simple" | "detailed" => self.print_servers(call, format == "detailed"),
            other => Err(Fault::unknown("format", other, FORMATS)).blame(&call.arguments()[0])?,
        }
        Ok(())
    }

    fn status_summary(&self) -> String {
        let (servers, live) = (&self.cluster.servers, self.cluster.live_servers().len());
        let regions: usize = servers.iter().map(|server| server.regions.len()).sum();
        let (dead, load) = (servers.len() - live, regions as f64 / live as f64);
        format!(
            "1 active master, 0 backup masters, {live} servers, {dead} dead, {load:.4} average load"
        )
    }

    fn print_servers(&self, call: &mut Call, with_regions: bool) {
        let (cluster, live) = (&self.cluster, self.cluster.live_servers());
        let started = cluster.clock.start_ms;
        call.print(&format!("active master:  master:16000 {started}"));
        call.print("0 backup masters");
        call.print(&format!("{} live servers", live.len()));
        for &server in &live {
            let regions = &cluster.servers[server].regions;
            call.print(&format!("    {}:{PORT} {started}", server_name(server)));
            call.print(&format!(
                "        numberOfOnlineRegions={}, {}",
                regions.len(),
                self.metrics(regions)
            ));
            for &region in regions.iter().filter(|_| with_regions) {
                let name = to_string_binary(&cluster.region_name(region).full);
                call.print(&format!("        \"{}\"", name.replace('\\', r"\\")));
                call.print(&format!("            {}", self.metrics(&[region])));
            }
        }
        call.print(&format!("{} dead servers", cluster.servers.len() - live.len()));
        let dead =
            (0..cluster.servers.len()).filter(|&it| cluster.servers[it].state != ServerState::Live);
        dead.for_each(|server| call.print(&format!("    {}", self.full_server_name(server))));
    }

    fn metrics(&self, regions: &[RegionId]) -> String {
        let figures = regions.iter().map(|&id| {
            let region = &self.cluster.regions[id];
            let (stores, files) = (region.stores.len() as u64, region.files() as u64);
            let memstore = region.memstore.data as u64 / MIB;
            [stores, files, region.size_mb(), memstore, region.reads as u64, region.writes as u64]
        });
        let [stores, files, size, memstore, reads, writes] =
            figures.fold([0; 6], |sum, own| std::array::from_fn(|at| sum[at] + own[at]));
        format!(
            "numberOfStores={stores}, numberOfStorefiles={files}, storefileSizeMB={size}, \
             memstoreSizeMB={memstore}, readRequestsCount={reads}, writeRequestsCount={writes}"
        )
    }
}
