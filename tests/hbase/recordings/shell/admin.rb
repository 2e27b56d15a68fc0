list
create 't', 'f', SPLITS => ['g', 'p']
create 't', 'f'
create 'users', 'f', 'g'
list
list 'u.*'
list 'user'
list 'us.rs'
exists 't'
exists 'missing'
exists 'hbase:meta'
desc 'users'
describe 'missing'

# Regions
get_splits 't'
get_splits 'users'
get_splits 'missing'
locate_region 't', 'a'
locate_region 't', 'g'
locate_region 't', "\xFF"
list_regions 't'
%w[a c h k q].each { |row| put 't', row, 'f:q', row, 1 }
split 't', 'c'
get_splits 't'
split 't', 'b'
get_splits 't'
advance '2m'
split 't', 'g'
split 't', "x\x80"
split 't', 'j\x80'
get_splits 't'
advance '2m'
merge_region '#1', '#2'
get_splits 't'
advance '2m'
merge_region '#2', '#4'
merge_region '#1', '#1'
merge_region '#1'
merge_region ['#2', '#3', '#4']
get_splits 't'
scan 't'
split 'users'
get_splits 'users'
split 'missing'
split 'users', 5
flush 't'
flush '#1'
flush 'missing'
compact 't'
compact 't', 'f'
major_compact 't'
major_compact 'missing'
move 'missing'
create 'fixed', 'f', SPLIT_ENABLED => false
split 'fixed', 'm'
get_splits 'fixed'
create 'never', 'f', SPLIT_POLICY => 'org.apache.hadoop.hbase.regionserver.DisabledRegionSplitPolicy'
split 'never', 'm'
get_splits 'never'

# alter
alter 'users', NAME => 'f', VERSIONS => 5
alter 'users', {NAME => 'f', TTL => 3600}, 'h', {NAME => 'i', BLOOMFILTER => 'NONE'}
describe 'users'
put 'users', 'a', 'g:q', 'v', 1
alter 'users', 'delete' => 'g'
alter 'users', NAME => 'h', METHOD => 'delete'
alter 'users', 'f'
scan 'users'
alter 'users', MAX_FILESIZE => 1073741824, CONFIGURATION => {'hbase.hstore.compaction.min' => '5'}
alter 'users', METHOD => 'table_att', MEMSTORE_FLUSHSIZE => '67108864'
describe 'users'
alter 'users', METHOD => 'table_att_unset', NAME => 'MAX_FILESIZE'
alter 'users', METHOD => 'table_att_unset', NAME => 'MAX_FILESIZE'
alter 'users', METHOD => 'table_conf_unset', NAME => 'hbase.hstore.compaction.min'
alter 'users', VERSIONS => 9
alter 'users', MAX_FILESIZE => 1024
alter 'users', METHOD => 'rename'
alter 'users', METHOD => 'delete'
alter 'users', 'delete' => 'missing'
alter 'users', 'delete' => 'i'
alter 'users', 'delete' => 'f'
alter 'users'
alter 'missing', 'f'
describe 'users'
alter 'users', SPLITS => ['m']
get_splits 'users'
alter 'users', READONLY => true
put 'users', 'a', 'f:q', 'v'

# Disabling, truncating and dropping
create 'd', 'f', SPLITS => ['m']
put 'd', 'a', 'f:q', 'v', 1
is_enabled 'd'
is_disabled 'd'
enable 'd'
drop 'd'
disable 'd'
disable 'd'
is_enabled 'd'
is_disabled 'd'
is_enabled 'missing'
describe 'd'
get_splits 'd'
list_regions 'd'
scan 'd'
get 'd', 'a'
put 'd', 'a', 'f:q', 'v'
count 'd'
flush 'd'
split 'd', 'c'
alter 'd', NAME => 'f', VERSIONS => 2
enable 'd'
scan 'd'
truncate_preserve 'd'
get_splits 'd'
count 'd'
disable 'd'
truncate 'd'
get_splits 'd'
describe 'd'
disable 'd'
drop 'd'
drop 'd'
disable 'missing'
enable 'missing'
truncate 'missing'

# Namespaces
list_namespace
create_namespace 'shop'
create_namespace 'shop'
create_namespace 'my-shop'
create 'shop:orders', 'f'
put 'shop:orders', 'a', 'f:q', 'v', 1
scan 'shop:orders'
exists 'default:users'
list
list 'shop:.*'
list '.*s'
list 'default:u.*'
list_namespace 's.*'
list_namespace_tables 'shop'
list_namespace_tables 'hbase'
list_namespace_tables 'missing'
describe_namespace 'shop'
describe_namespace 'missing'
drop_namespace 'shop'
drop_namespace 'default'
drop_namespace 'missing'
disable 'shop:orders'
drop 'shop:orders'
drop_namespace 'shop'

# Switches
balancer_enabled
balance_switch false
balancer_enabled
balancer
balance_switch 'true'
balancer
normalizer_enabled
normalizer_switch false
normalize
normalizer_switch true
normalize

# Last, since it leaves HBase and the simulator with different regions.
advance '2m'
merge_region '#1', '#2', false
