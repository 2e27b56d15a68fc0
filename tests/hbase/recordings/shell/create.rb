# Split keys
create 't', 'f'
create 't', 'f', SPLITS => ['a', 'm']
create 't', 'f', {SPLITS => ['m', 'a']}
create('t', 'f', { 'SPLITS' => ["a", "m",] })
create 't', 'f', SPLITS => []
create 't', 'f', SPLITS => %w[a b c]
create 't', 'f', SPLITS => %w(1 2 10)
create 't', 'f', SPLITS => %w[\x40 \x80]
create 't', 'f', SPLITS => (1..3).map { |i| "user#{1000 + i * (9999 - 1000) / 4}" }
create 't', 'f', SPLITS => (1...4).map { |i| '%02d' % i }
create 't', 'f', SPLITS => (1..11).map(&:to_s)
create 't', 'f', SPLITS => (1..3).map { |i| i.to_s.rjust(3, '0') }
create 't', 'f', SPLITS => (1..3).map { |i| (i * 64).to_s(16) }
create 't', 'f', SPLITS => (1..3).map { |i| (i * 64).chr }
create 't', 'f', SPLITS => (1..3).map { |i| [i * 64].pack('C') }
create 't', 'f', SPLITS => (1..3).map { |i| [i * 16384].pack('n') }
create 't', 'f', SPLITS => (1..3).map { |i| '\x%02X' % (i * 58) }
create 't', 'f', SPLITS => (1..3).map { |i| sprintf('\x%02x', i * 58) }
create 't', 'f', SPLITS => (1..3).map { |i| "\\x#{'%02X' % (i * 64)}" }
create 't', 'f', SPLITS => ('a'..'d').to_a
create 't', 'f', SPLITS => ('a'..'d')
create 't', 'f', SPLITS => 'a,b,c'.split(',')
keys = ['a', 'b']; create 't', 'f', SPLITS => keys + ['c']
create 't', 'f', SPLITS => ['\x40', '\x80', '\xC0']
create 't', 'f', SPLITS => ['\x4a', '\xa0', '\xff']
create 't', 'f', SPLITS => ['\xa0']
create 't', 'f', SPLITS => ['\x0a', '\x1f']
create 't', 'f', SPLITS => ['a\x', 'b']
create 't', 'f', SPLITS => ['a\x4', 'b']
create 't', 'f', SPLITS => ['a\\', 'b\n', 'it\'s']
create 't', 'f', SPLITS => ["\x10", "\x40", "\x7F"]
create 't', 'f', SPLITS => ["\x40", "\x80"]
create 't', 'f', SPLITS => ["\x40", "\x80", "\xC0"]
create 't', 'f', SPLITS => ["\x80\x00", "\xC3\xA9", "\xE2\x82a"]
create 't', 'f', SPLITS => ["\xED\xA0\x80", "a\xF0\x9F\x98", "b\xC0\x80"]
create 't', 'f', SPLITS => ["\x80".b, "\xC0".b]
create 't', 'f', SPLITS => ["\\x80", "\001", "\t", "\u00e9"]
create 't', 'f', SPLITS => ['é', '中', '😀']
create 't', 'f', SPLITS => ['0x40', '0x80']
create 't', 'f', SPLITS => [' ', 'a b']
create 't', 'f', SPLITS => [10, 20, 30]
create 't', 'f', SPLITS => (1..3).to_a
create 't', 'f', SPLITS => [:a, :b]
create 't', 'f', SPLITS => [['a', 'b']]
create 't', 'f', SPLITS => ['a', nil]
create 't', 'f', SPLITS => 'a'
create 't', 'f', SPLITS => ['', 'a']
create 't', 'f', SPLITS => ['a', 'a']
create 't', 'f', SPLITS => ['A', '\x41']
create 't', 'f', SPLITS => ['a' * 300]
create 't', 'f', ['a', 'b']

# Files of split keys
create 't', 'f', SPLITS_FILE => 'tests/hbase/recordings/shell/splits/plain.txt'
create 't', 'f', SPLITS_FILE => 'tests/hbase/recordings/shell/splits/crlf.txt'
create 't', 'f', SPLITS_FILE => 'tests/hbase/recordings/shell/splits/unended.txt'
create 't', 'f', SPLITS_FILE => 'tests/hbase/recordings/shell/splits/gap.txt'
create 't', 'f', SPLITS_FILE => 'tests/hbase/recordings/shell/splits/blank-end.txt'
create 't', 'f', SPLITS_FILE => 'tests/hbase/recordings/shell/splits/padded.txt'
create 't', 'f', SPLITS_FILE => 'tests/hbase/recordings/shell/splits/bom.txt'
create 't', 'f', SPLITS_FILE => 'tests/hbase/recordings/shell/splits/quoted.txt'
create 't', 'f', SPLITS_FILE => 'tests/hbase/recordings/shell/splits/empty.txt'
create 't', 'f', SPLITS_FILE => 'tests/hbase/recordings/shell/splits/missing.txt'
create 't', 'f', SPLITS_FILE => 'tests/hbase/recordings/shell/splits/plain.txt', SPLITS => ['z']
create 't', 'f', {SPLITS_FILE => 'tests/hbase/recordings/shell/splits/plain.txt'}, {SPLITS => ['z']}

# Algorithms
create 't', 'f', NUMREGIONS => 4, SPLITALGO => 'HexStringSplit'
create 't', 'f', {NUMREGIONS => 3, SPLITALGO => 'UniformSplit'}
create 't', 'f', {SPLITALGO => 'DecimalStringSplit', NUMREGIONS => 7}
create 't', 'f', NUMREGIONS => 2, SPLITALGO => 'org.apache.hadoop.hbase.util.RegionSplitter$HexStringSplit'
create 't', 'f', NUMREGIONS => 2, SPLITALGO => 'RegionSplitter.HexStringSplit'
create 't', 'f', NUMREGIONS => 2, SPLITALGO => 'hexstringsplit'
create 't', 'f', NUMREGIONS => 2, SPLITALGO => HexStringSplit
create 't', 'f', NUMREGIONS => 1, SPLITALGO => 'HexStringSplit'
create 't', 'f', NUMREGIONS => 0, SPLITALGO => 'UniformSplit'
create 't', 'f', NUMREGIONS => '4', SPLITALGO => 'HexStringSplit'
create 't', 'f', NUMREGIONS => 4
create 't', 'f', SPLITALGO => 'HexStringSplit'
create 't', 'f', {NUMREGIONS => 4}, {SPLITALGO => 'HexStringSplit'}
create 't', 'f', {NUMREGIONS => 4}, {SPLITS => ['a']}
create 't', 'f', NUMREGIONS => 4, SPLITALGO => 'HexStringSplit', SPLITS => ['a']
create 't', 'f', {SPLITS => ['a']}, {NUMREGIONS => 2, SPLITALGO => 'HexStringSplit'}
create 't', 'f', {SPLITS => ['a']}, {SPLITS => ['b']}
create 't', 'f', SPLITS => ['a'], SPLITS => ['b']

# Attributes in the wrong place
create 't', NAME => 'f', SPLITS => ['a', 'm']
create 't', {NAME => 'f', NUMREGIONS => 4, SPLITALGO => 'HexStringSplit'}
create 't', {NAME => 'f', MAX_FILESIZE => 1073741824}
create 't', {NAME => 'f'}, SPLITS => ['m'], VERSIONS => 3
create 't', 'f', COMPRESSION => 'GZ', TTL => 60
create 't', 'f', SPLITS: ['m']
create 't', 'f', :SPLITS => ['m']
create 't', 'f', 'splits' => ['m']
create 't', 'f', SPLIT => ['m']
create 't', 'f', PRESPLIT_EVERYTHING => true
create 't', {NAME: 'f'}
create 't', {NAME => 'f', VERSION => 3}
create 't', 'f', 'hbase.hregion.max.filesize' => '1073741824'
create 't', {SPLITS => ['m']}, 'f'
create 't', SPLITS => ['m']

# Names
create 't'
create 't', 'g', 'f', ['h', {NAME => 'e'}]
create 't', 'f', nil
create 't', 'f', 'f'
create 't', {NAME => 'f', VERSIONS => 3}, {NAME => 'f', TTL => 60}
create 't', {NAME => 'f', VERSIONS => 3}, 'f'
create 't', 'f:q'
create 't', 'f:'
create 't', ''
create 't', '.f'
create 't', 'a b'
create 't', 'recovered.edits'
create 't', 1
create 't', :f
create :t, 'f'
create t, 'f'
create 'default:t', 'f'
create 'My_table-1.x', 'f'
create 'my table', 'f'
create '-t', 'f'
create 'zookeeper', 'f'
create '', 'f'
create 'nowhere:t', 'f'

# Attributes of a family
create 't', {NAME => 'f', VERSIONS => '5', MIN_VERSIONS => 2, TTL => 90000}
create 't', {NAME => 'f', VERSIONS => 0}
create 't', {NAME => 'f', VERSIONS => 1, MIN_VERSIONS => 2}
create 't', {NAME => 'f', VERSIONS => 'many'}
create 't', {NAME => 'f', TTL => '1 DAY 2 HOURS'}, {NAME => 'g', TTL => 'FOREVER'}, {NAME => 'h', TTL => 2147483647}
create 't', {NAME => 'f', TTL => '86400 SECONDS (1 DAY)'}, {NAME => 'g', TTL => 1}, {NAME => 'h', TTL => '60'}
create 't', {NAME => 'f', TTL => 30 * 24 * 3600}, {NAME => 'g', TTL => '7 days'}, {NAME => 'h', TTL => 59}
create 't', {NAME => 'f', TTL => '2 HOURS 1 DAY'}
create 't', {NAME => 'f', TTL => '7d'}
create 't', {NAME => 'f', TTL => 0}
create 't', {NAME => 'f', TTL => -1}
create 't', {NAME => 'f', TTL => 2147483648}
create 't', {NAME => 'f', BLOCKSIZE => 8192}, {NAME => 'g', BLOCKSIZE => '1500'}
create 't', {NAME => 'f', BLOCKSIZE => '16KB'}
create 't', {NAME => 'f', BLOCKSIZE => 512}
create 't', {NAME => 'f', BLOCKSIZE => 33554432}
create 't', {NAME => 'f', COMPRESSION => 'gz', BLOOMFILTER => 'rowcol', DATA_BLOCK_ENCODING => 'FAST_DIFF'}
create 't', {NAME => 'f', COMPRESSION => NONE, BLOOMFILTER => 'NONE'}
create 't', {NAME => 'f', COMPRESSION => 'GZIP'}
create 't', {NAME => 'f', COMPRESSION => GZ}
create 't', {NAME => 'f', BLOOMFILTER => 'COLUMN'}
create 't', {NAME => 'f', BLOOMFILTER => 'ROWPREFIX_FIXED_LENGTH'}
create 't', {NAME => 'f', BLOOMFILTER => 'ROWPREFIX_FIXED_LENGTH', CONFIGURATION => {'RowPrefixBloomFilter.prefix_length' => '4'}}
create 't', {NAME => 'f', DATA_BLOCK_ENCODING => 'FASTDIFF'}
create 't', {NAME => 'f', DATA_BLOCK_ENCODING => 'prefix'}
create 't', {NAME => 'f', IN_MEMORY => true, BLOCKCACHE => 'false', KEEP_DELETED_CELLS => true, REPLICATION_SCOPE => 1}
create 't', {NAME => 'f', IN_MEMORY => 'TRUE', KEEP_DELETED_CELLS => 'ttl'}
create 't', {NAME => 'f', KEEP_DELETED_CELLS => 'yes'}
create 't', {NAME => 'f', PREFETCH_BLOCKS_ON_OPEN => true, IN_MEMORY_COMPACTION => 'BASIC'}
create 't', {NAME => 'f', CONFIGURATION => {'hbase.hstore.blockingStoreFiles' => '20'}, METADATA => {'team' => 'a'}}

# Attributes of the table
create 't', 'f', MAX_FILESIZE => 1073741824, MEMSTORE_FLUSHSIZE => '67108864'
create 't', 'f', {MAX_FILESIZE => 1610612736}, {SPLITS => ['m']}
create 't', 'f', MAX_FILESIZE => '5GB'
create 't', 'f', MAX_FILESIZE => 1048576
create 't', 'f', MEMSTORE_FLUSHSIZE => 65536
create 't', 'f', MAX_FILESIZE => 1048576, CONFIGURATION => {'hbase.table.sanity.checks' => 'false'}
create 't', 'f', METHOD => 'table_att', MAX_FILESIZE => 1073741824
create 't', 'f', METHOD => 'delete'
create 't', 'f', SPLIT_ENABLED => false, MERGE_ENABLED => 'false', COMPACTION_ENABLED => false
create 't', 'f', SPLIT_ENABLED => true
create 't', 'f', SPLIT_ENABLED => 'no'
create 't', 'f', NORMALIZATION_ENABLED => true, NORMALIZER_TARGET_REGION_COUNT => 8
create 't', 'f', NORMALIZER_TARGET_REGION_SIZE => 1024
create 't', 'f', DURABILITY => 'ASYNC_WAL', READONLY => false, PRIORITY => 1
create 't', 'f', DURABILITY => 'NEVER'
create 't', 'f', SPLIT_POLICY => 'org.apache.hadoop.hbase.regionserver.ConstantSizeRegionSplitPolicy'
create 't', 'f', SPLIT_POLICY => 'ConstantSizeRegionSplitPolicy'
create 't', 'f', METADATA => {'SPLIT_POLICY' => 'org.apache.hadoop.hbase.regionserver.DisabledRegionSplitPolicy'}
create 't', 'f', CONFIGURATION => {'MAX_FILESIZE' => '1073741824'}
create 't', 'f', CONFIGURATION => {'hbase.regionserver.region.split.policy' => 'org.apache.hadoop.hbase.regionserver.DisabledRegionSplitPolicy'}
create 't', 'f', CONFIGURATION => {'hbase.regionserver.region.split.policy' => 'DisabledRegionSplitPolicy'}
create 't', 'f', CONFIGURATION => {'hbase.hregion.max.filesize' => 1073741824, 'hbase.hstore.compaction.ratio' => 1.5}
create 't', 'f', CONFIGURATION => {'hbase.hregion.max.filesize' => '1048576'}
create 't', 'f', CONFIGURATION => {'hbase.hregion.max.filesize' => '10GB'}
create 't', 'f', CONFIGURATION => {'hbase.regionserver.region.split_restriction.type' => 'KeyPrefix', 'hbase.regionserver.region.split_restriction.prefix_length' => '2'}
create 't', 'f', CONFIGURATION => 'a'
create 't', 'f', CONFIGURATION => {'SPLIT_POLICY' => 'ConstantSizeRegionSplitPolicy'}
create 't', 'f', CONFIGURATION => {'SPLIT_ENABLED' => 'false', 'MEMSTORE_FLUSHSIZE' => '67108864'}
create 't', 'f', METADATA => {'MAX_FILESIZE' => '1073741824'}, MAX_FILESIZE => 2147483648
create 't', 'f', METADATA => {'MAX_FILESIZE' => '10GB'}
create 't', 'f', CONFIGURATION => {'hbase.hregion.memstore.flush.size' => '256MB'}
create 't', 'f', CONFIGURATION => {'hbase.hregion.majorcompaction' => '7d'}
create 't', 'f', CONFIGURATION => {'hbase.hregion.majorcompaction' => 0}
