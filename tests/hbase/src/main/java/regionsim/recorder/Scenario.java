package regionsim.recorder;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.toml.TomlMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * As much of a scenario file as the recordings use. It must give {@code servers}, {@code writes},
 * {@code rate} and a {@code value_size} in bytes, and HBase's settings as HBase reads them.
 */
record Scenario(
    Path path,
    int servers,
    Map<String, String> config,
    int writes,
    int rate,
    int valueSize,
    List<Design> designs) {
  private static final long START = Instant.parse("2024-01-01T00:00:00Z").toEpochMilli();
  private static final Pattern ATTRIBUTE = Pattern.compile("(\\w+) => '?(\\w+)");

  /** Of {@code create}, only the family's attributes are read. */
  record Design(
      String name,
      String key,
      String column,
      String create,
      byte[][] splits,
      Map<String, String> config) {
    TableDescriptorBuilder table() {
      var family = ColumnFamilyDescriptorBuilder.newBuilder(Puts.FAMILY);
      ATTRIBUTE.matcher(create).results()
          .filter(attribute -> !attribute.group(1).equals("NAME"))
          .forEach(attribute -> family.setValue(attribute.group(1), attribute.group(2)));
      var table = TableDescriptorBuilder.newBuilder(Cluster.TABLE).setColumnFamily(family.build());
      config.forEach(table::setValue);
      return table;
    }
  }

  static Scenario read(Path path) throws IOException {
    JsonNode root = new TomlMapper().readTree(path.toFile());
    return new Scenario(
        path,
        root.requiredAt("/cluster/servers").asInt(),
        settings(root.at("/cluster/config")),
        root.requiredAt("/workload/writes").asInt(),
        root.requiredAt("/workload/rate").asInt(),
        Integer.parseInt(root.requiredAt("/workload/value_size").asText().replace("B", "")),
        root.required("design").valueStream().map(Scenario::design).toList());
  }

  /** Milliseconds from the start to when a write is due. */
  long due(int write) {
    return write * 1000L / rate;
  }

  long timestamp(int write) {
    return START + due(write);
  }

  private static Design design(JsonNode design) {
    return new Design(
        design.required("name").asText(),
        design.required("key").asText(),
        design.path("column").asText(),
        design.path("create").asText(),
        splits(design.path("splits")),
        settings(design.path("config")));
  }

  private static byte[][] splits(JsonNode splits) {
    if (splits.isObject()) {
      return KeysJob.algorithm(splits.required("algo").asText())
          .split(splits.required("regions").asInt());
    }
    return splits.valueStream().map(key -> Bytes.toBytesBinary(key.asText())).toArray(byte[][]::new);
  }

  private static Map<String, String> settings(JsonNode table) {
    Map<String, String> settings = new HashMap<>();
    table.forEachEntry((key, value) -> settings.put(key, value.asText()));
    return settings;
  }
}
