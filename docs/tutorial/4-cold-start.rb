# Lesson 4. Hashing alone starts cold
restart SERVERS => 4, SPLIT_AT => '1MiB'
create 't', 'f'
load 't', 9000, '{md5(id)}', VALUE_SIZE => 1000, RATE => 10
heatmap
