package regionsim.recorder;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.client.BalanceRequest;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.coprocessor.MasterCoprocessor;
import org.apache.hadoop.hbase.coprocessor.MasterCoprocessorEnvironment;
import org.apache.hadoop.hbase.coprocessor.MasterObserver;
import org.apache.hadoop.hbase.coprocessor.ObserverContext;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessor;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;
import org.apache.hadoop.hbase.coprocessor.RegionObserver;
import org.apache.hadoop.hbase.master.RegionPlan;
import org.apache.hadoop.hbase.regionserver.FlushLifeCycleTracker;
import org.apache.hadoop.hbase.regionserver.HStoreFile;
import org.apache.hadoop.hbase.regionserver.Store;
import org.apache.hadoop.hbase.regionserver.StoreFile;
import org.apache.hadoop.hbase.regionserver.compactions.CompactionLifeCycleTracker;
import org.apache.hadoop.hbase.regionserver.compactions.CompactionRequest;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.wal.WALEdit;

/** A coprocessor that notes what HBase does, and changes nothing. */
public final class Observer
    implements RegionCoprocessor, RegionObserver, MasterCoprocessor, MasterObserver {
  /** A file that a flush wrote; {@code closing} if a split or a move forced it. */
  record Flush(long bytes, boolean closing) {}

  /** What has happened to one table. */
  static final class Notes {
    final List<Flush> flushes = new CopyOnWriteArrayList<>();
    final List<String> splitKeys = new CopyOnWriteArrayList<>();
    final AtomicInteger compactions = new AtomicInteger();
    final AtomicInteger moves = new AtomicInteger();
    final Map<Integer, ServerName> serverOfWrite = new ConcurrentHashMap<>();
    final Semaphore balancerRuns = new Semaphore(0);
    volatile long lastCloseNanos;
    volatile long lastOpenNanos;
  }

  // HBase makes the instances, so they can share their notes only through the class.
  private static volatile Notes notes = new Notes();

  public Observer() {}

  static Notes startNotes() {
    notes = new Notes();
    return notes;
  }

  @Override
  public Optional<RegionObserver> getRegionObserver() {
    return Optional.of(this);
  }

  @Override
  public Optional<MasterObserver> getMasterObserver() {
    return Optional.of(this);
  }

  @Override
  public void postPut(ObserverContext<RegionCoprocessorEnvironment> context, Put put, WALEdit edit) {
    Cell cell = put.getFamilyCellMap().get(Puts.FAMILY).get(0);
    int write = Bytes.toInt(cell.getValueArray(), cell.getValueOffset());
    notes.serverOfWrite.put(write, context.getEnvironment().getServerName());
  }

  @Override
  public void postFlush(
      ObserverContext<RegionCoprocessorEnvironment> context,
      Store store,
      StoreFile file,
      FlushLifeCycleTracker tracker) {
    boolean closing = context.getEnvironment().getRegion().isClosing();
    notes.flushes.add(new Flush(((HStoreFile) file).getReader().length(), closing));
  }

  @Override
  public void postCompact(
      ObserverContext<RegionCoprocessorEnvironment> context,
      Store store,
      StoreFile file,
      CompactionLifeCycleTracker tracker,
      CompactionRequest request) {
    notes.compactions.incrementAndGet();
  }

  @Override
  public void preClose(ObserverContext<RegionCoprocessorEnvironment> context, boolean abort) {
    notes.lastCloseNanos = System.nanoTime();
  }

  @Override
  public void postOpen(ObserverContext<RegionCoprocessorEnvironment> context) {
    notes.lastOpenNanos = System.nanoTime();
  }

  @Override
  public void postCompletedSplitRegionAction(
      ObserverContext<MasterCoprocessorEnvironment> context, RegionInfo lower, RegionInfo upper) {
    notes.splitKeys.add(Bytes.toStringBinary(upper.getStartKey()));
  }

  @Override
  public void preBalance(
      ObserverContext<MasterCoprocessorEnvironment> context, BalanceRequest request) {
    notes.balancerRuns.release();
  }

  @Override
  public void postBalance(
      ObserverContext<MasterCoprocessorEnvironment> context,
      BalanceRequest request,
      List<RegionPlan> plans) {
    for (RegionPlan plan : plans) {
      if (plan.getRegionInfo().getTable().equals(Cluster.TABLE)) {
        notes.moves.incrementAndGet();
      }
    }
  }
}
