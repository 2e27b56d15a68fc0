# What regionsim printed for the command above each statement.

# regionsim advise hotspot
create 't', 'f', NUMREGIONS => 32, SPLITALGO => 'DecimalStringSplit'

# regionsim advise reversed-phone
create 't', 'f', NUMREGIONS => 20, SPLITALGO => 'HexStringSplit'

# regionsim advise reversed-date
create 't', 'f', NUMREGIONS => 20, SPLITALGO => 'DecimalStringSplit'

# regionsim advise flights
create 't', 'f', SPLITS => ['11', '1174', '1259', '141', '1507', '1618',
  '1703', '1815', '193', '2115', '2185', '24', '319', '339', '353_', '373_',
  '386', '4092', '419', '4309_2013011', '4403', '4479', '4564', '4646', '48',
  '527', '59', '65', '714', '773', '894']

# regionsim advise ycsb
create 't', 'f', SPLITS => ['user188', 'user28', 'user368', 'user446',
  'user534', 'user6103', 'user67', 'user742', 'user839']

# regionsim advise hash-prefix
create 't', 'f', NUMREGIONS => 32, SPLITALGO => 'HexStringSplit'

# regionsim splits hotspot --regions 8 --format shell
create 't', 'f', SPLITS => ['1704067650000_23369', '1704068100015_93960',
  '1704068550007_59161', '1704069000015_05671', '1704069450025_16086',
  '1704069900030_46754', '1704070350015_60451']

# regionsim splits hashing --regions 8 --format shell
create 't', 'f', SPLITS => ['1fcbedf32d752c8d02afa3862c7c44d5',
  '3fca19ad02cbd1374137fc65ca9e8c8f', '601da637195afcc8544498be66ee72b0',
  '80385649bdf78006898c3f9c5a574bef', 'a048f99be94b491a00ea495a20ec1f6c',
  'bfefd6d9288af379db76548a9b409fb0', 'dfdf1b05fe52627b959cfe891336d928']

# regionsim splits sha1-keys --regions 8 --format shell
create 't', 'f', SPLITS => ['122504', '145005', '167507', '190010', '32431',
  '54955', '77477']

# regionsim splits flights --regions 8 --format shell
create 't', 'f', SPLITS => ['201301031952_DL1231', '201301061516_DL2319',
  '201301082320_B6711', '201301111500_B6503', '201301141215_UA1299',
  '201301162050_WN4215', '201301191240_DL1889']

# regionsim splits hash-prefix --regions 8 --format shell
create 't', 'f', SPLITS => ['50025000', '50050001', '50075001', '50100001',
  '50125000', '50150001', '50175000']

# regionsim splits reversed-phone --regions 8 --format shell
create 't', 'f', SPLITS => ['13873364063', '13873389064', '13873414064',
  '13873439064', '13873464063', '13873489064', '13873514063']

# regionsim splits --algo UniformSplit --regions 12 --format shell
create 't', 'f', NUMREGIONS => 12, SPLITALGO => 'UniformSplit'

# regionsim splits --algo UniformSplit --regions 12 --first \x20 --last \x5F\xFF --format shell
create 't', 'f', SPLITS => ['%U', '*\xAA', '/\xFF', '5T', ':\xA9', '?\xFE',
  'ES', 'J\xA8', 'O\xFD', 'UR', 'Z\xA7']

# regionsim splits --start \x22 --end \x5E --regions 62 --format shell
create 't', 'f', SPLITS => ['"', '#', '$', '%', '&', '\x27', '(', ')', '*',
  '+', ',', '-', '.', '/', '0', '1', '2', '3', '4', '5', '6', '7', '8', '9',
  ':', ';', '<', '=', '>', '?', '@', 'A', 'B', 'C', 'D', 'E', 'F', 'G', 'H',
  'I', 'J', 'K', 'L', 'M', 'N', 'O', 'P', 'Q', 'R', 'S', 'T', 'U', 'V', 'W',
  'X', 'Y', 'Z', '[', '\x5C', ']', '^']

# regionsim splits --start a --end z\xFF --regions 7 --format shell --table orders
create 'orders', 'f', SPLITS => ['a', 'f3', 'kf', 'p\x99', 'u\xCC', 'z\xFF']
