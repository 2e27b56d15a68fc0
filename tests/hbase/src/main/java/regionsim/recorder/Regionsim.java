package regionsim.recorder;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.util.Bytes;

/** The simulator's binary. */
record Regionsim(String path) {
  /** What the command prints. */
  String run(String... arguments) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(List.of(arguments));
    command.add(0, path);
    Process process =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    byte[] output = process.getInputStream().readAllBytes();
    if (process.waitFor() != 0) {
      throw new IOException("failed: " + String.join(" ", command));
    }
    return new String(output, StandardCharsets.UTF_8);
  }

  /** The rowkey of every write. */
  List<byte[]> keys(Scenario scenario, Scenario.Design design)
      throws IOException, InterruptedException {
    String file = scenario.path().toString();
    String count = String.valueOf(scenario.writes());
    String lines = run("keys", file, "--design", design.name(), "--raw", "-n", count);
    return lines.lines().map(Bytes::toBytesBinary).toList();
  }
}
