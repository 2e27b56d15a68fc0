package regionsim.recorder;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.apache.hadoop.hbase.client.Durability;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.util.Bytes;

/** Puts one row at a time, and lets all that a put sets off end before the next. */
final class LockstepJob {
  private record Flush(int afterWrites, long bytes) {}

  private record Split(int afterWrites, String key) {}

  private record Line(
      String design,
      long keysCrc32,
      List<Flush> flushes,
      int compactions,
      List<Split> splits,
      List<Cluster.Region> regions) {}

  private final Cluster cluster;
  private final Observer.Notes notes;
  private final NavigableMap<byte[], HRegion> regions = new TreeMap<>(Bytes.BYTES_COMPARATOR);
  private final List<Flush> flushes = new ArrayList<>();
  private final List<Split> splits = new ArrayList<>();

  private LockstepJob(Cluster cluster, Scenario.Design design) throws IOException {
    this.cluster = cluster;
    notes = cluster.createObserved(design.table(), design.splits());
  }

  static void run(Regionsim regionsim, Scenario scenario, Recording recording) throws Exception {
    Map<String, String> settings = new HashMap<>(scenario.config());
    // The job archives between puts; the chore could do so between a compaction and its split check.
    settings.put("hbase.hfile.compaction.discharger.interval", String.valueOf(Integer.MAX_VALUE));
    try (Cluster cluster = new Cluster(scenario.servers(), settings)) {
      for (Scenario.Design design : scenario.designs()) {
        Puts puts = Puts.of(regionsim, scenario, design);
        recording.add(new LockstepJob(cluster, design).load(design.name(), puts));
      }
    }
  }

  private Line load(String design, Puts puts) throws IOException, InterruptedException {
    catchUp(0);
    for (int write = 0; write < puts.rows().size(); write++) {
      HRegion region = regions.floorEntry(puts.rows().get(write)).getValue();
      long before = region.getMemStoreHeapSize();
      region.put(puts.get(write).setDurability(Durability.ASYNC_WAL));
      long after = region.getMemStoreHeapSize();
      if (after > region.getMemStoreFlushSize() || after <= before) {
        while (notes.flushes.size() == flushes.size()) {
          Thread.sleep(1);
        }
        catchUp(write + 1);
      }
    }
    int compactions = notes.compactions.get();
    return new Line(design, puts.checksum(), flushes, compactions, splits, cluster.flushAndList());
  }

  private void catchUp(int writes) throws IOException, InterruptedException {
    cluster.settle();
    regions.clear();
    for (HRegion region : cluster.regions()) {
      // A daughter cannot split while its compacted references stand.
      Cluster.store(region).closeAndArchiveCompactedFiles();
      regions.put(Cluster.start(region), region);
    }
    while (flushes.size() < notes.flushes.size()) {
      flushes.add(new Flush(writes, notes.flushes.get(flushes.size()).bytes()));
    }
    while (splits.size() < notes.splitKeys.size()) {
      splits.add(new Split(writes, notes.splitKeys.get(splits.size())));
    }
  }
}
