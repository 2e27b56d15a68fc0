package regionsim.recorder;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.client.AsyncConnection;
import org.apache.hadoop.hbase.client.AsyncTable;
import org.apache.hadoop.hbase.client.ConnectionFactory;

/** Sends the writes at their rate through the real client, and waits for nothing. */
final class FreeJob {
  /** HBase places regions at random, so one run shows no range. */
  private static final int RUNS = 3;

  private static final long TICK_MS = 20;

  /** A run whose sender falls further behind is made again: the machine was too busy. */
  private static final long MOST_LAG_MS = 500;

  private static final int ATTEMPTS = 3;

  private record Line(
      String design,
      long keysCrc32,
      long lagMs,
      List<Long> flushes,
      List<Long> closingFlushes,
      int compactions,
      int moves,
      List<String> splitKeys,
      List<Integer> regionsBySecond,
      int[][] writesByBurstAndServer,
      List<Cluster.Region> regions) {}

  private final Cluster cluster;
  private final Scenario scenario;
  private final List<Integer> regionsBySecond = new ArrayList<>();
  private long lagMs;

  private FreeJob(Cluster cluster, Scenario scenario) {
    this.cluster = cluster;
    this.scenario = scenario;
  }

  static void run(Regionsim regionsim, Scenario scenario, Recording recording) throws Exception {
    try (Cluster cluster = new Cluster(scenario.servers(), scenario.config())) {
      for (int run = 0; run < RUNS; run++) {
        for (Scenario.Design design : scenario.designs()) {
          recording.add(onPace(cluster, design, Puts.of(regionsim, scenario, design)));
        }
      }
    }
  }

  private static Line onPace(Cluster cluster, Scenario.Design design, Puts puts) throws Exception {
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      Line line = new FreeJob(cluster, puts.scenario()).load(design, puts);
      if (line.lagMs() <= MOST_LAG_MS) {
        return line;
      }
      System.err.printf("%s fell %d ms behind its pace%n", design.name(), line.lagMs());
    }
    throw new IllegalStateException("this machine cannot hold the rate");
  }

  private Line load(Scenario.Design design, Puts puts) throws Exception {
    Observer.Notes notes = cluster.createObserved(design.table(), design.splits());
    try (AsyncConnection client = ConnectionFactory.createAsyncConnection(cluster.conf).get()) {
      client.getRegionLocator(Cluster.TABLE).getAllRegionLocations().get();
      cluster.admin.balancerSwitch(true, true);
      // The simulator's balancer first runs one period after the first write; so shall this one.
      notes.balancerRuns.acquire();
      send(client.getTable(Cluster.TABLE), puts);
    }
    cluster.admin.balancerSwitch(false, true);
    cluster.settle();
    return new Line(
        design.name(),
        puts.checksum(),
        lagMs,
        flushes(notes, false),
        flushes(notes, true),
        notes.compactions.get(),
        notes.moves.get(),
        List.copyOf(notes.splitKeys),
        regionsBySecond,
        writesByBurstAndServer(notes),
        cluster.flushAndList());
  }

  private void send(AsyncTable<?> table, Puts puts) throws InterruptedException {
    List<CompletableFuture<Void>> replies = new ArrayList<>();
    long start = System.nanoTime();
    for (int sent = 0; sent < scenario.writes(); ) {
      Thread.sleep(TICK_MS);
      long now = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
      lagMs = Math.max(lagMs, now - scenario.due(sent));
      int due = (int) Math.min(scenario.writes(), now * scenario.rate() / 1000);
      replies.add(table.putAll(IntStream.range(sent, due).mapToObj(puts::get).toList()));
      sent = due;
      if (now / 1000 > regionsBySecond.size()) {
        regionsBySecond.add(cluster.regionCount());
      }
    }
    replies.forEach(CompletableFuture::join);
  }

  private static List<Long> flushes(Observer.Notes notes, boolean closing) {
    var flushes = notes.flushes.stream().filter(flush -> flush.closing() == closing);
    return flushes.map(Observer.Flush::bytes).toList();
  }

  /** Which server really took each write, in bursts of the size that the simulator uses. */
  private int[][] writesByBurstAndServer(Observer.Notes notes) {
    int burst = Math.min(scenario.writes() / 50, 1000 * scenario.servers());
    int[][] writes = new int[scenario.writes() / burst][scenario.servers()];
    for (int write = 0; write < writes.length * burst; write++) {
      writes[write / burst][cluster.indexOf(notes.serverOfWrite.get(write))]++;
    }
    return writes;
  }
}
