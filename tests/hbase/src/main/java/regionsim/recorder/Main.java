package regionsim.recorder;

import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.logging.LogManager;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;

/** Picks the job that the command line names. */
public final class Main {
  private static final String USAGE =
      """
      usage: tests/hbase/record JOB

      These write a recording, which `cargo test` replays:
        keys                            split algorithms, start/end splits and escapes
        balancer                        the balancers' answers for generated cluster states
        files REGIONSIM SCENARIO...     each design flushed to one file: its size and split point
        lockstep REGIONSIM SCENARIO...  each design, waiting for every flush, compaction and split
        free REGIONSIM SCENARIO...      each design at its rate, through the real client
        shell SCRIPT...                 what HBase's shell answers to each statement

      These print their result:
        speed REGIONSIM                 writes a second, HBase beside exact mode
        capacity                        how long splits and moves close a region; gets a second
        create TABLE...                 the start keys of each table once HBase has created it;
                                        TABLE is a SPLITS_FILE, or as HexStringSplit:16

      REGIONSIM is the path of a regionsim binary. HBase logs to tests/hbase/target/hbase.log.
      """;

  /** For results; {@code System.out} is silenced, since HBase lists its threads there. */
  static final PrintStream OUT = System.out;

  private Main() {}

  /** Exits by itself, since HBase leaves threads running after it has stopped. */
  public static void main(String[] args) {
    System.setOut(new PrintStream(OutputStream.nullOutputStream()));
    // Its locality cache also warns, harmlessly, that local files have no HDFS blocks.
    LogManager.getLogManager().reset();
    // Lets several servers, or balancers, register their metrics in one JVM.
    DefaultMetricsSystem.setMiniClusterMode(true);
    try {
      if (run(List.of(args))) {
        System.exit(0);
      }
      System.err.print(USAGE);
      System.exit(2);
    } catch (Exception failure) {
      failure.printStackTrace();
      System.exit(1);
    }
  }

  private static boolean run(List<String> args) throws Exception {
    String job = args.isEmpty() ? "" : args.get(0);
    if (job.equals("keys") && args.size() == 1) {
      KeysJob.run();
    } else if (job.equals("balancer") && args.size() == 1) {
      BalancerJob.run();
    } else if (job.equals("capacity") && args.size() == 1) {
      CapacityJob.run();
    } else if (job.equals("speed") && args.size() == 2) {
      SpeedJob.run(new Regionsim(args.get(1)));
    } else if (job.equals("create") && args.size() > 1) {
      CreateJob.run(args.subList(1, args.size()));
    } else if (job.equals("shell") && args.size() > 1) {
      ShellJob.run(args.subList(1, args.size()));
    } else if (List.of("files", "lockstep", "free").contains(job) && args.size() > 2) {
      for (String file : args.subList(2, args.size())) {
        record(job, new Regionsim(args.get(1)), Scenario.read(Path.of(file)));
      }
    } else {
      return false;
    }
    return true;
  }

  private static void record(String job, Regionsim regionsim, Scenario scenario) throws Exception {
    try (Recording recording = Recording.beside(scenario, job)) {
      switch (job) {
        case "files" -> FilesJob.run(regionsim, scenario, recording);
        case "lockstep" -> LockstepJob.run(regionsim, scenario, recording);
        default -> FreeJob.run(regionsim, scenario, recording);
      }
    }
  }
}
