package regionsim.recorder;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.client.BufferedMutator;
import org.apache.hadoop.hbase.util.VersionInfo;

/** Times HBase with its real client, then exact mode, on the keys of {@code speed.toml}. */
final class SpeedJob {
  private static final int CORES = Runtime.getRuntime().availableProcessors();
  private static final int SIMULATOR_RUNS = 5;

  private SpeedJob() {}

  static void run(Regionsim regionsim) throws Exception {
    Scenario scenario = Scenario.read(Recording.HOME.resolve("speed.toml"));
    double hbase = hbaseSeconds(regionsim, scenario);
    Main.OUT.printf("%,d writes on %d cores%n", scenario.writes(), CORES);
    print("HBase " + VersionInfo.getVersion(), scenario, hbase, hbase);
    for (int threads : IntStream.of(1, CORES).distinct().toArray()) {
      double seconds = simulatorSeconds(regionsim, scenario, threads);
      print("regionsim --threads " + threads, scenario, seconds, hbase);
    }
  }

  /** Only the puts are timed: not starting up, making the keys or warming the JIT. */
  private static double hbaseSeconds(Regionsim regionsim, Scenario scenario) throws Exception {
    Scenario.Design design = scenario.designs().get(0);
    Puts puts = Puts.of(regionsim, scenario, design);
    try (Cluster cluster = new Cluster(scenario.servers(), scenario.config())) {
      cluster.create(design.table(), design.splits());
      load(cluster, puts, scenario.writes() / 4);
      cluster.create(design.table(), design.splits());
      long start = System.nanoTime();
      load(cluster, puts, scenario.writes());
      return secondsSince(start);
    }
  }

  /** One buffered writer a core. */
  private static void load(Cluster cluster, Puts puts, int writes) {
    IntStream.range(0, CORES).parallel().forEach(first -> {
      try (BufferedMutator writer = cluster.connection.getBufferedMutator(Cluster.TABLE)) {
        for (int write = first; write < writes; write += CORES) {
          writer.mutate(puts.get(write));
        }
      } catch (IOException failure) {
        throw new UncheckedIOException(failure);
      }
    });
  }

  /** The median time of the whole process, making the keys and the report included. */
  private static double simulatorSeconds(Regionsim regionsim, Scenario scenario, int threads)
      throws IOException, InterruptedException {
    String file = scenario.path().toString();
    double[] seconds = new double[SIMULATOR_RUNS];
    for (int run = 0; run < seconds.length; run++) {
      long start = System.nanoTime();
      regionsim.run("run", file, "--exact", "--json", "--threads", String.valueOf(threads));
      seconds[run] = secondsSince(start);
    }
    Arrays.sort(seconds);
    return seconds[seconds.length / 2];
  }

  private static double secondsSince(long start) {
    return (System.nanoTime() - start) / 1e9;
  }

  private static void print(String name, Scenario scenario, double seconds, double hbaseSeconds) {
    Main.OUT.printf(
        "%-24s %7.2f s %,12.0f writes/s %6.1f x%n",
        name, seconds, scenario.writes() / seconds, hbaseSeconds / seconds);
  }
}
