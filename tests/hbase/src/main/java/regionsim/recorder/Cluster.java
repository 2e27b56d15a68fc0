package regionsim.recorder;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.LocalHBaseCluster;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.regionserver.HRegionServer;
import org.apache.hadoop.hbase.regionserver.HStore;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.zookeeper.MiniZooKeeperCluster;

/** ZooKeeper, a master and RegionServers in this JVM, on loopback and a scratch directory. */
final class Cluster implements Closeable {
  static final TableName TABLE = TableName.valueOf("t");

  private static final Pattern WORKER = Pattern.compile("MemStoreFlusher|Compactions-|-splits-");

  /** A region as a recording holds it. */
  record Region(String start, int server, long bytes) {}

  final Configuration conf = HBaseConfiguration.create();
  final Connection connection;
  final Admin admin;
  private final Path directory;
  private final MiniZooKeeperCluster zooKeeper;
  private final LocalHBaseCluster hbase;

  Cluster(int servers, Map<String, String> settings) throws IOException, InterruptedException {
    directory = Files.createTempDirectory(Recording.HOME.resolve("target"), "hbase").toRealPath();
    conf.addResource("loopback.xml");
    conf.set("hbase.tmp.dir", directory.toString());
    conf.set("hbase.rootdir", directory.resolve("root").toUri().toString());
    conf.set("hbase.coprocessor.master.classes", Observer.class.getName());
    settings.forEach(conf::set);

    zooKeeper = new MiniZooKeeperCluster(conf);
    int port = zooKeeper.startup(directory.resolve("zookeeper").toFile());
    conf.setInt("hbase.zookeeper.property.clientPort", port);
    conf.setInt("hbase.master.wait.on.regionservers.mintostart", servers);
    hbase = new LocalHBaseCluster(conf, servers);
    hbase.startup();
    connection = ConnectionFactory.createConnection(conf);
    admin = connection.getAdmin();
  }

  static TableDescriptorBuilder defaultTable() {
    var family = ColumnFamilyDescriptorBuilder.of(Puts.FAMILY);
    return TableDescriptorBuilder.newBuilder(TABLE).setColumnFamily(family);
  }

  /** Makes the table, in place of any earlier one. */
  void create(TableDescriptorBuilder table, byte[][] splits) throws IOException {
    if (admin.tableExists(TABLE)) {
      admin.disableTable(TABLE);
      admin.deleteTable(TABLE);
    }
    admin.createTable(table.build(), splits);
  }

  /** Makes the table, and notes all that happens to it from now on. */
  Observer.Notes createObserved(TableDescriptorBuilder table, byte[][] splits) throws IOException {
    create(table.setCoprocessor(Observer.class.getName()), splits);
    return Observer.startNotes();
  }

  /** The table's open regions in key order. */
  List<HRegion> regions() {
    return servers().stream()
        .flatMap(server -> server.getRegions(TABLE).stream())
        .sorted(Comparator.comparing(Cluster::start, Bytes.BYTES_COMPARATOR))
        .toList();
  }

  /** The master's count, which includes regions that are closed for a split or a move. */
  int regionCount() {
    var states = hbase.getActiveMaster().getAssignmentManager().getRegionStates();
    return states.getRegionsOfTable(TABLE).size();
  }

  int indexOf(ServerName server) {
    return servers().stream().map(HRegionServer::getServerName).toList().indexOf(server);
  }

  /** The regions after a last flush, which sets off no compaction or split. */
  List<Region> flushAndList() throws IOException {
    for (HRegion region : regions()) {
      region.flush(true);
    }
    return regions().stream().map(this::describe).toList();
  }

  /** Waits until no flush, compaction, split or move is queued or running. */
  void settle() throws IOException, InterruptedException {
    // Work passes from one queue to the next unseen, so a single quiet look proves nothing.
    for (int quietLooks = 0; quietLooks < 4; quietLooks = isQuiet() ? quietLooks + 1 : 0) {
      Thread.sleep(10);
    }
  }

  static byte[] start(HRegion region) {
    return region.getRegionInfo().getStartKey();
  }

  static HStore store(HRegion region) {
    return region.getStore(Puts.FAMILY);
  }

  private Region describe(HRegion region) {
    var states = hbase.getActiveMaster().getAssignmentManager().getRegionStates();
    int server = indexOf(states.getRegionServerOfRegion(region.getRegionInfo()));
    return new Region(Bytes.toStringBinary(start(region)), server, store(region).getStorefilesSize());
  }

  List<HRegionServer> servers() {
    return hbase.getRegionServers().stream().map(thread -> thread.getRegionServer()).toList();
  }

  private boolean isQuiet() throws IOException {
    return servers().stream().allMatch(Cluster::hasEmptyQueues)
        && Thread.getAllStackTraces().entrySet().stream().noneMatch(Cluster::isBusyWorker)
        && hbase.getActiveMaster().getProcedures().stream().allMatch(work -> work.isFinished());
  }

  private static boolean hasEmptyQueues(HRegionServer server) {
    var work = server.getCompactSplitThread();
    return work.getCompactionQueueSize() + work.getSplitQueueSize() == 0;
  }

  private static boolean isBusyWorker(Map.Entry<Thread, StackTraceElement[]> thread) {
    return WORKER.matcher(thread.getKey().getName()).find()
        && Arrays.stream(thread.getValue()).noneMatch(Cluster::awaitsWork);
  }

  private static boolean awaitsWork(StackTraceElement frame) {
    return frame.getMethodName().equals("getTask") || frame.getClassName().endsWith(".DelayQueue");
  }

  @Override
  public void close() throws IOException {
    connection.close();
    hbase.shutdown();
    zooKeeper.shutdown();
    FileUtil.fullyDelete(directory.toFile());
  }
}
