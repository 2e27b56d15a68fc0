package regionsim.recorder;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import javax.script.Invocable;
import javax.script.ScriptEngine;
import javax.script.ScriptEngineManager;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.regionserver.HStore;

/**
 * Gives each statement of a script to HBase's Ruby shell, on a new cluster.
 *
 * <p>An indented line continues a statement. Two of the simulator's forms are translated: {@code
 * '#2'} is the second region of the table {@code t}, and {@code advance} archives compacted files.
 * In a script whose name starts with {@code create}, each table is described and then dropped.
 */
final class ShellJob {
  private static final Pattern REGION_PLACE = Pattern.compile("(?<=')#(\\d+)(?=')");
  private static final Pattern TIMING = Pattern.compile("Took [\\d.]+ seconds");
  private static final Map<String, String> SETTINGS =
      Map.of("hbase.client.pause", "10", "hbase.client.retries.number", "10");

  private record Answer(String statement, List<String> output, String refusal, List<Answer> then) {}

  private final Invocable ruby;
  private final Cluster cluster;

  private ShellJob(Invocable ruby, Cluster cluster) {
    this.ruby = ruby;
    this.cluster = cluster;
  }

  static void run(List<String> scripts) throws Exception {
    TimeZone.setDefault(TimeZone.getTimeZone("UTC"));
    ScriptEngine ruby = new ScriptEngineManager().getEngineByName("jruby");
    ruby.eval("Encoding.default_external = 'UTF-8'; require 'uri:classloader:/session.rb'");
    for (String script : scripts) {
      try (Cluster cluster = new Cluster(1, SETTINGS);
          Recording recording = Recording.ofScript(script)) {
        new ShellJob((Invocable) ruby, cluster).play(Path.of(script), recording);
      }
    }
  }

  private void play(Path script, Recording recording) throws Exception {
    ruby.invokeFunction("open_session", cluster.conf);
    boolean standsAlone = script.getFileName().toString().startsWith("create");
    for (String statement : Files.readString(script).split("\n(?! )")) {
      if (!statement.isBlank() && !statement.startsWith("#")) {
        Answer answer = answer(statement);
        recording.add(standsAlone ? withTable(answer) : answer);
      }
    }
  }

  private Answer withTable(Answer created) throws Exception {
    TableName[] tables = cluster.admin.listTableNames();
    if (tables.length == 0) {
      return created;
    }
    String name = "'" + tables[0] + "'";
    List<Answer> then = List.of(answer("get_splits " + name), answer("describe " + name));
    cluster.admin.disableTable(tables[0]);
    cluster.admin.deleteTable(tables[0]);
    return new Answer(created.statement(), created.output(), created.refusal(), then);
  }

  private Answer answer(String statement) throws Exception {
    if (statement.startsWith("advance ")) {
      archiveCompactedFiles();
      return new Answer(statement, List.of(), null, null);
    }
    String translated = REGION_PLACE.matcher(statement).replaceAll(this::encodedName);
    String[] result = (String[]) ruby.invokeFunction("answer", translated);
    cluster.settle();
    String output = TIMING.matcher(result[0]).replaceAll("").replaceFirst("\n+\\z", "");
    return new Answer(statement, output.lines().toList(), result[1], null);
  }

  private String encodedName(MatchResult place) {
    HRegion region = cluster.regions().get(Integer.parseInt(place.group(1)) - 1);
    return region.getRegionInfo().getEncodedName();
  }

  private void archiveCompactedFiles() throws IOException {
    for (HRegion region : cluster.servers().get(0).getRegions()) {
      for (HStore store : region.getStores()) {
        store.closeAndArchiveCompactedFiles();
      }
    }
  }
}
