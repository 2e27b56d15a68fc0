package org.apache.hadoop.hbase.master.balancer;

import java.io.IOException;
import java.lang.reflect.Proxy;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.RegionMetricsBuilder;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.Size;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.RegionInfoBuilder;
import org.apache.hadoop.hbase.master.MasterServices;
import org.apache.hadoop.hbase.master.RegionPlan;
import org.apache.hadoop.hbase.util.Bytes;

/** Questions HBase's balancer without a cluster. Its costs are visible only in this package. */
public final class BalancerProbe {
  /** A region; later ones in a list are newer. */
  public record Region(
      int server, int table, int reads, int writes, int memstoreMb, int storefileMb) {}

  private final List<ServerName> servers;
  private final List<Region> regions;
  private final List<RegionInfo> infos = new ArrayList<>();
  private final BaseLoadBalancer balancer;

  public BalancerProbe(Map<String, String> settings, int servers, List<Region> regions)
      throws IOException {
    this.servers = IntStream.range(0, servers).mapToObj(BalancerProbe::server).toList();
    this.regions = regions;
    Configuration conf = HBaseConfiguration.create();
    conf.setBoolean("hbase.master.balancer.uselocality", false);
    // On a busy machine the time limit would cut the search short.
    conf.setLong(StochasticLoadBalancer.MAX_RUNNING_TIME_KEY, Integer.MAX_VALUE);
    settings.forEach(conf::set);
    balancer = (BaseLoadBalancer) LoadBalancerFactory.getLoadBalancer(conf);
    balancer.setMasterServices(master(conf));
    balancer.initialize();
    regions.forEach(this::add);
  }

  /** Whether the stochastic balancer would search for a plan, all tables taken together. */
  public boolean needsBalance() {
    return stochastic().needsBalance(HConstants.ENSEMBLE_TABLE_NAME, priced());
  }

  /** One run's moves, as pairs of a region and its new server. */
  public List<int[]> plan() {
    List<RegionPlan> plans = balancer.balanceCluster(placement());
    return (plans == null ? List.<RegionPlan>of() : plans).stream().map(this::move).toList();
  }

  /** The stochastic balancer's cost once these moves are made. */
  public double costAfter(List<int[]> moves) {
    BalancerClusterState state = priced();
    for (int[] move : moves) {
      int region = Arrays.asList(state.regions).indexOf(infos.get(move[0]));
      int to = Arrays.asList(state.servers).indexOf(servers.get(move[1]));
      var action = new MoveRegionAction(region, state.regionIndexToServerIndex[region], to);
      state.doAction(action);
      stochastic().updateCostsAndWeightsWithAction(state, action);
    }
    return stochastic().computeCost(state, Double.MAX_VALUE);
  }

  private StochasticLoadBalancer stochastic() {
    return (StochasticLoadBalancer) balancer;
  }

  private BalancerClusterState priced() {
    var pool = balancer.toEnsumbleTableLoad(placement());
    var state = new BalancerClusterState(pool, stochastic().loads, null, balancer.rackManager);
    stochastic().initCosts(state);
    return state;
  }

  private int[] move(RegionPlan plan) {
    return new int[] {infos.indexOf(plan.getRegionInfo()), servers.indexOf(plan.getDestination())};
  }

  private Map<TableName, Map<ServerName, List<RegionInfo>>> placement() {
    Map<TableName, Map<ServerName, List<RegionInfo>>> tables = new TreeMap<>();
    for (int region = 0; region < infos.size(); region++) {
      var table = tables.computeIfAbsent(infos.get(region).getTable(), name -> new HashMap<>());
      servers.forEach(server -> table.putIfAbsent(server, new ArrayList<>()));
      table.get(servers.get(regions.get(region).server())).add(infos.get(region));
    }
    return tables;
  }

  /** Two samples, the first at zero, make each figure the region's rate. */
  private void add(Region region) {
    RegionInfo info =
        RegionInfoBuilder.newBuilder(TableName.valueOf("t" + region.table()))
            .setStartKey(Bytes.toBytes(infos.size()))
            .setEndKey(Bytes.toBytes(infos.size() + 1))
            .setRegionId(infos.size())
            .build();
    infos.add(info);
    if (balancer instanceof StochasticLoadBalancer stochastic) {
      var metrics = RegionMetricsBuilder.newBuilder(info.getRegionName());
      metrics.setStoreFileSize(megabytes(region.storefileMb())).setRegionSizeMB(Size.ZERO);
      var first = new BalancerRegionLoad(metrics.build());
      metrics.setReadRequestCount(region.reads()).setWriteRequestCount(region.writes());
      metrics.setMemStoreSize(megabytes(region.memstoreMb()));
      var samples = List.of(first, new BalancerRegionLoad(metrics.build()));
      stochastic.loads.put(info.getRegionNameAsString(), new ArrayDeque<>(samples));
    }
  }

  private static Size megabytes(int count) {
    return new Size(count, Size.Unit.MEGABYTE);
  }

  /** Only a name: nothing connects to it. */
  private static ServerName server(int index) {
    return ServerName.valueOf("127.0.0.1", 16020 + index, 1);
  }

  private static MasterServices master(Configuration conf) {
    return (MasterServices)
        Proxy.newProxyInstance(
            MasterServices.class.getClassLoader(),
            new Class<?>[] {MasterServices.class},
            (proxy, method, args) -> method.getName().equals("getConfiguration") ? conf : null);
  }
}
