package regionsim.recorder;

import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.util.Bytes;

/** Measures, on one flushed region, figures that a scenario's {@code capacity} takes. */
final class CapacityJob {
  private static final int TRIALS = 9;
  private static final int ROWS = 5000;
  private static final int READERS = 8;
  private static final int READ_SECONDS = 10;

  private CapacityJob() {}

  static void run() throws Exception {
    long[] moves = new long[TRIALS];
    long[] splits = new long[TRIALS];
    try (Cluster cluster = new Cluster(2, Map.of())) {
      for (int trial = 0; trial < TRIALS; trial++) {
        Observer.Notes notes = cluster.createObserved(Cluster.defaultTable(), new byte[0][]);
        HRegion region = cluster.regions().get(0);
        for (int row = 0; row < ROWS; row++) {
          region.put(new Put(Bytes.toBytes(row)).addColumn(Puts.FAMILY, null, new byte[100]));
        }
        int other = 1 - cluster.flushAndList().get(0).server();
        byte[] name = region.getRegionInfo().getEncodedNameAsBytes();
        cluster.admin.move(name, cluster.servers().get(other).getServerName());
        moves[trial] = outageMs(cluster, notes);
        cluster.admin.splitRegionAsync(name).get();
        splits[trial] = outageMs(cluster, notes);
      }
      print("move", moves);
      print("split", splits);
      // The first round warms the JIT and the block cache. Both daughters are on one server.
      getsPerSecond(cluster);
      Main.OUT.printf("cached gets a second, one server: %,d%n", getsPerSecond(cluster));
    }
  }

  /** From the region's close until all its rows are open again. */
  private static long outageMs(Cluster cluster, Observer.Notes notes) throws Exception {
    cluster.settle();
    return TimeUnit.NANOSECONDS.toMillis(notes.lastOpenNanos - notes.lastCloseNanos);
  }

  private static void print(String name, long[] ms) {
    Arrays.sort(ms);
    Main.OUT.printf("%s: median %d ms, %d to %d%n", name, ms[TRIALS / 2], ms[0], ms[TRIALS - 1]);
  }

  private static long getsPerSecond(Cluster cluster) throws Exception {
    long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(READ_SECONDS);
    Callable<Long> reader = () -> getUntil(cluster, end);
    ExecutorService threads = Executors.newCachedThreadPool();
    long gets = 0;
    for (Future<Long> count : threads.invokeAll(Collections.nCopies(READERS, reader))) {
      gets += count.get();
    }
    threads.shutdown();
    return gets / READ_SECONDS;
  }

  private static long getUntil(Cluster cluster, long end) throws IOException {
    long gets = 0;
    try (Table table = cluster.connection.getTable(Cluster.TABLE)) {
      for (; System.nanoTime() < end; gets++) {
        table.get(new Get(Bytes.toBytes(ThreadLocalRandom.current().nextInt(ROWS))));
      }
    }
    return gets;
  }
}
