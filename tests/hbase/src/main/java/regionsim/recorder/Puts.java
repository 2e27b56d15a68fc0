package regionsim.recorder;

import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.zip.CRC32;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.util.Bytes;

/** One design's writes, as HBase's client takes them. */
record Puts(Scenario scenario, List<byte[]> rows, List<byte[]> qualifiers) {
  static final byte[] FAMILY = Bytes.toBytes("f");

  /** The binary prints only rowkeys, so a {@code column} must also be some design's key. */
  static Puts of(Regionsim regionsim, Scenario scenario, Scenario.Design design)
      throws IOException, InterruptedException {
    List<byte[]> qualifiers = Collections.nCopies(scenario.writes(), Bytes.toBytes("q"));
    if (!design.column().isEmpty()) {
      var twins = scenario.designs().stream().filter(twin -> twin.key().equals(design.column()));
      qualifiers = regionsim.keys(scenario, twins.findFirst().orElseThrow());
    }
    return new Puts(scenario, regionsim.keys(scenario, design), qualifiers);
  }

  /** The value starts with the write's index, by which {@link Observer} knows it. */
  Put get(int write) {
    byte[] value = new byte[scenario.valueSize()];
    Bytes.putInt(value, 0, write);
    return new Put(rows.get(write))
        .addColumn(FAMILY, qualifiers.get(write), scenario.timestamp(write), value);
  }

  /** Lets a replay prove that it has made the same keys. */
  long checksum() {
    CRC32 checksum = new CRC32();
    rows.forEach(checksum::update);
    return checksum.getValue();
  }
}
