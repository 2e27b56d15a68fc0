package regionsim.recorder;

import org.apache.hadoop.hbase.client.Durability;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.regionserver.HStoreFile;
import org.apache.hadoop.hbase.util.Bytes;

/** Flushes each design's writes to one file, and asks where HBase would split it. */
final class FilesJob {
  private record Line(
      String design, long keysCrc32, long bytes, int indexLevels, String splitKey) {}

  private FilesJob() {}

  static void run(Regionsim regionsim, Scenario scenario, Recording recording) throws Exception {
    try (Cluster cluster = new Cluster(scenario.servers(), scenario.config())) {
      for (Scenario.Design design : scenario.designs()) {
        Puts puts = Puts.of(regionsim, scenario, design);
        cluster.create(design.table(), design.splits());
        HRegion region = cluster.regions().get(0);
        for (int write = 0; write < scenario.writes(); write++) {
          region.put(puts.get(write).setDurability(Durability.ASYNC_WAL));
        }
        region.flush(true);
        var store = Cluster.store(region);
        if (store.getStorefilesCount() != 1) {
          throw new IllegalStateException(design.name() + " does not fit one memstore");
        }
        HStoreFile file = store.getStorefiles().iterator().next();
        recording.add(
            new Line(
                design.name(),
                puts.checksum(),
                file.getReader().length(),
                file.getReader().getHFileReader().getTrailer().getNumDataIndexLevels(),
                store.getSplitPoint().map(Bytes::toStringBinary).orElse(null)));
      }
    }
  }
}
