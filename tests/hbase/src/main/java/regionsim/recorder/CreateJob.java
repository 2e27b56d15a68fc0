package regionsim.recorder;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.hbase.util.Bytes;

/** Creates tables and prints each region's start key; the first of a table is an empty line. */
final class CreateJob {
  private static final Pattern ALGORITHM = Pattern.compile("(\\w+Split):(\\d+)");

  private CreateJob() {}

  static void run(List<String> tables) throws IOException, InterruptedException {
    try (Cluster cluster = new Cluster(1, Map.of())) {
      for (String table : tables) {
        cluster.create(Cluster.defaultTable(), splits(table));
        for (var region : cluster.regions()) {
          Main.OUT.println(Bytes.toStringBinary(Cluster.start(region)));
        }
      }
    }
  }

  private static byte[][] splits(String table) throws IOException {
    Matcher algorithm = ALGORITHM.matcher(table);
    if (algorithm.matches()) {
      return KeysJob.algorithm(algorithm.group(1)).split(Integer.parseInt(algorithm.group(2)));
    }
    List<String> lines = Files.readAllLines(Path.of(table));
    return lines.stream().map(Bytes::toBytesBinary).toArray(byte[][]::new);
  }
}
