package regionsim.recorder;

import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.util.Bytes;

/** Times a flushed region's move and split, from its close until all its rows are open again. */
final class OutageJob {
  private static final int TRIALS = 9;
  private static final int ROWS = 5000;

  private OutageJob() {}

  static void run() throws Exception {
    long[] moves = new long[TRIALS];
    long[] splits = new long[TRIALS];
    try (Cluster cluster = new Cluster(2, Map.of())) {
      for (int trial = 0; trial < TRIALS; trial++) {
        Observer.Notes notes = cluster.createObserved(Cluster.defaultTable(), new byte[0][]);
        HRegion region = cluster.regions().get(0);
        for (int row = 0; row < ROWS; row++) {
          region.put(new Put(Bytes.toBytes(row)).addColumn(Puts.FAMILY, null, new byte[1000]));
        }
        int other = 1 - cluster.flushAndList().get(0).server();
        byte[] name = region.getRegionInfo().getEncodedNameAsBytes();
        cluster.admin.move(name, cluster.servers().get(other).getServerName());
        moves[trial] = outageMs(cluster, notes);
        cluster.admin.splitRegionAsync(name).get();
        splits[trial] = outageMs(cluster, notes);
      }
    }
    print("move", moves);
    print("split", splits);
  }

  private static long outageMs(Cluster cluster, Observer.Notes notes) throws Exception {
    cluster.settle();
    return TimeUnit.NANOSECONDS.toMillis(notes.lastOpenNanos - notes.lastCloseNanos);
  }

  private static void print(String name, long[] ms) {
    Arrays.sort(ms);
    Main.OUT.printf("%s: median %d ms, %d to %d%n", name, ms[TRIALS / 2], ms[0], ms[TRIALS - 1]);
  }
}
