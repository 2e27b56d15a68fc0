package regionsim.recorder;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.CRC32;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.util.RegionSplitter;
import org.apache.hadoop.hbase.util.RegionSplitter.SplitAlgorithm;

/** Records what HBase computes without a cluster: split keys and escapes. */
final class KeysJob {
  private static final int[] REGION_COUNTS =
      IntStream.concat(IntStream.rangeClosed(2, 64), IntStream.of(100, 255, 256, 257, 1000, 4097))
          .toArray();

  /** An algorithm, and its first and last row where they are not the default. */
  private static final String[][] ALGORITHMS = {
    {"HexStringSplit", null, null},
    {"DecimalStringSplit", null, null},
    {"UniformSplit", null, null},
    {"HexStringSplit", "10", "ff"},
    {"HexStringSplit", "0", "7fffffffffffffffff"},
    {"DecimalStringSplit", "1000", "99999"},
    {"UniformSplit", "a", "zz"},
    {"UniformSplit", "\\x00\\x10", "\\x00\\x20"},
  };

  private static final String[][] STARTS_AND_ENDS = {
    {"a", "z"},
    {"a", "b"},
    {"a", "zz"},
    {"aaa", "b"},
    {"0000000000000000", "ffffffffffffffff"},
    {"user000", "user999"},
    {"\\x00", "\\xFF"},
    {"\\x00\\x00\\x01", "\\x00\\x80"},
    {"\\x7F\\xFF", "\\x80\\x00"},
    {"a", "a\\x00"},
  };

  private static final List<String> TEXT_PIECES =
      List.of("\\", "\\x", "\\x", "x", "0", "8", "A", "F", "a", "f", "G", " ", "é", "中", "😀");

  /** Long lists are kept as a checksum; neither field is set where HBase refuses. */
  private record Splits(
      String algorithm, String first, String last, int regions, Long crc32, List<String> keys) {}

  /** {@code hex} is missing where HBase refuses the text. */
  private record Escape(String direction, String text, String hex) {}

  private KeysJob() {}

  static SplitAlgorithm algorithm(String name) {
    return switch (name) {
      case "HexStringSplit" -> new RegionSplitter.HexStringSplit();
      case "DecimalStringSplit" -> new RegionSplitter.DecimalStringSplit();
      case "UniformSplit" -> new RegionSplitter.UniformSplit();
      default -> throw new IllegalArgumentException("no split algorithm is called " + name);
    };
  }

  static void run() throws IOException {
    try (Recording recording = Recording.named("splits", "keys")) {
      for (int regions : REGION_COUNTS) {
        for (String[] row : ALGORITHMS) {
          recording.add(byAlgorithm(row[0], row[1], row[2], regions));
        }
        for (String[] ends : regions < 3 ? new String[0][] : STARTS_AND_ENDS) {
          recording.add(between(ends[0], ends[1], regions));
        }
      }
    }
    try (Recording recording = Recording.named("escapes", "keys")) {
      recordEscapes(recording);
    }
  }

  private static Splits byAlgorithm(String name, String first, String last, int regions) {
    SplitAlgorithm algorithm = algorithm(name);
    if (first != null) {
      algorithm.setFirstRow(first);
      algorithm.setLastRow(last);
    }
    return describe(name, first, last, regions, orNull(() -> algorithm.split(regions)));
  }

  /** The keys that {@code Admin.createTable(table, start, end, regions)} hands to the master. */
  private static Splits between(String start, String end, int regions) {
    byte[][] ends = {Bytes.toBytesBinary(start), Bytes.toBytesBinary(end)};
    byte[][] keys = regions == 3 ? ends : orNull(() -> Bytes.split(ends[0], ends[1], regions - 3));
    return describe(null, start, end, regions, keys);
  }

  private static Splits describe(
      String algorithm, String first, String last, int regions, byte[][] keys) {
    if (keys == null) {
      return new Splits(algorithm, first, last, regions, null, null);
    }
    List<String> lines = Arrays.stream(keys).map(Bytes::toStringBinary).toList();
    CRC32 checksum = new CRC32();
    checksum.update(Bytes.toBytes(String.join("\n", lines)));
    return regions <= 10
        ? new Splits(algorithm, first, last, regions, null, lines)
        : new Splits(algorithm, first, last, regions, checksum.getValue(), null);
  }

  private static void recordEscapes(Recording recording) throws IOException {
    for (int value = 0; value < 256; value++) {
      byte[] key = {(byte) value, 'x', '4', '1'};
      recording.add(new Escape("print", Bytes.toStringBinary(key), Bytes.toHex(key)));
    }
    Random random = new Random(1);
    for (int count = 0; count < 500; count++) {
      IntStream pieces = random.ints(1 + random.nextInt(8), 0, TEXT_PIECES.size());
      String text = pieces.mapToObj(TEXT_PIECES::get).collect(Collectors.joining());
      recording.add(new Escape("read", text, orNull(() -> Bytes.toHex(Bytes.toBytesBinary(text)))));
    }
  }

  private static <T> T orNull(Supplier<T> answer) {
    try {
      return answer.get();
    } catch (IllegalArgumentException | IllegalStateException | IndexOutOfBoundsException refusal) {
      return null;
    }
  }
}
