package regionsim.recorder;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import java.io.Closeable;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.hbase.util.VersionInfo;

/** A file of JSON lines: first the HBase version and the command, then a case a line. */
final class Recording implements Closeable {
  static final Path HOME = Path.of(System.getProperty("recorder.home"));

  private static final ObjectMapper JSON =
      new ObjectMapper()
          .setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .setDefaultPropertyInclusion(JsonInclude.Include.NON_NULL);

  private record Header(String hbase, String command) {}

  private final Writer out;

  private Recording(Path file, String arguments) throws IOException {
    out = Files.newBufferedWriter(file);
    add(new Header(VersionInfo.getVersion(), "tests/hbase/record " + arguments));
  }

  static Recording named(String name, String job) throws IOException {
    return new Recording(HOME.resolve("recordings").resolve(name + ".jsonl"), job);
  }

  static Recording beside(Scenario scenario, String job) throws IOException {
    Path file = Path.of(scenario.path().toString().replaceFirst("(\\.toml)?$", ".jsonl"));
    return new Recording(file, job + " REGIONSIM " + scenario.path());
  }

  static Recording ofScript(String script) throws IOException {
    return new Recording(Path.of(script.replaceFirst("(\\.rb)?$", ".jsonl")), "shell " + script);
  }

  void add(Object line) throws IOException {
    out.write(JSON.writeValueAsString(line) + "\n");
    out.flush();
  }

  @Override
  public void close() throws IOException {
    out.close();
  }
}
