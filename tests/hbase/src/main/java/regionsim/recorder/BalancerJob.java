package regionsim.recorder;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.apache.hadoop.hbase.master.balancer.BalancerProbe;
import org.apache.hadoop.hbase.master.balancer.BalancerProbe.Region;
import org.apache.hadoop.hbase.master.balancer.SimpleLoadBalancer;

/** Generates cluster states, and records what HBase's balancers make of each. */
final class BalancerJob {
  private static final int STATES = 300;
  private static final int RUNS = 5;
  private static final String STOCHASTIC = "hbase.master.balancer.stochastic.";
  private static final String CLASS = "hbase.master.loadbalancer.class";
  private static final String BY_TABLE = "hbase.master.loadbalance.bytable";

  /** Every other state takes these in turn; the rest have HBase's defaults. */
  private static final List<Map<String, String>> SETTINGS =
      List.of(
          Map.of(STOCHASTIC + "writeRequestCost", "500"),
          Map.of(STOCHASTIC + "minCostNeedBalance", "0.005"),
          Map.of(STOCHASTIC + "tableSkewCost", "0", STOCHASTIC + "moveCost", "50"),
          Map.of("hbase.regions.slop", "-1", STOCHASTIC + "minCostNeedBalance", "0.05"),
          Map.of(BY_TABLE, "true"),
          Map.of(CLASS, SimpleLoadBalancer.class.getName()),
          Map.of(CLASS, SimpleLoadBalancer.class.getName(), BY_TABLE, "true"));

  /** {@code moves} are pairs of a region and its new server. */
  private record Plan(List<int[]> moves, Double cost) {}

  /** The trigger and costs are those of the stochastic balancer over all tables, where it is used. */
  private record Line(
      Map<String, String> settings,
      int servers,
      List<int[]> regions,
      Boolean needsBalance,
      Double cost,
      List<Plan> plans) {}

  private BalancerJob() {}

  static void run() throws IOException {
    Random random = new Random(1);
    try (Recording recording = Recording.named("balancer", "balancer")) {
      for (int state = 0; state < STATES; state++) {
        Map<String, String> settings =
            state % 2 == 0 ? Map.of() : SETTINGS.get(state / 2 % SETTINGS.size());
        boolean large = state % 50 == 0;
        int servers = large ? random.nextInt(10, 40) : random.nextInt(2, 9);
        int count = large ? servers * random.nextInt(10, 50) : random.nextInt(1, 10 * servers);
        recording.add(ask(settings, servers, regions(random, servers, count)));
      }
    }
  }

  /** An even table or a few, then disturbed as splits, new servers and hot keys disturb them. */
  private static List<Region> regions(Random random, int servers, int count) {
    int tables = random.nextBoolean() ? 1 : random.nextInt(2, 4);
    int occupied = random.nextInt(8) == 0 ? servers - 1 : servers;
    int daughters = random.nextInt(3) == 0 ? random.nextInt(1, 2 + count / 4) : 0;
    int heat = random.nextInt(4);
    boolean reads = random.nextBoolean();
    List<Region> regions = new ArrayList<>();
    for (int region = 0; region < count + daughters; region++) {
      int server = region < count ? region % occupied : random.nextInt(Math.min(2, servers));
      int writes = writes(random, heat, server);
      regions.add(
          new Region(
              server,
              Math.min(region, count - 1) * tables / count,
              reads ? writes(random, heat, server) : 0,
              writes,
              writes / 100,
              random.nextInt(20) + (heat == 2 ? writes / 10 : 0)));
    }
    return regions;
  }

  /** Even, a few hot regions, one hot server, or a long tail. */
  private static int writes(Random random, int heat, int server) {
    return switch (heat) {
      case 0 -> random.nextInt(90, 110);
      case 1 -> random.nextInt(6) == 0 ? random.nextInt(900, 1100) : 0;
      case 2 -> server == 0 ? random.nextInt(900, 1100) : random.nextInt(10);
      default -> (int) (10 / (0.001 + random.nextDouble()));
    };
  }

  private static Line ask(Map<String, String> settings, int servers, List<Region> regions)
      throws IOException {
    BalancerProbe probe = new BalancerProbe(settings, servers, regions);
    boolean priced = !settings.containsKey(CLASS) && !settings.containsKey(BY_TABLE);
    List<Plan> plans = new ArrayList<>();
    for (int run = 0; run < RUNS; run++) {
      List<int[]> moves = probe.plan();
      plans.add(new Plan(moves, priced ? probe.costAfter(moves) : null));
    }
    return new Line(
        new TreeMap<>(settings),
        servers,
        regions.stream().map(BalancerJob::row).toList(),
        priced ? probe.needsBalance() : null,
        priced ? probe.costAfter(List.of()) : null,
        plans);
  }

  private static int[] row(Region r) {
    return new int[] {r.server(), r.table(), r.reads(), r.writes(), r.memstoreMb(), r.storefileMb()};
  }
}
