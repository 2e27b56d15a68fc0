# Lesson 2. A split does not cure a rising key
restart SERVERS => 3, SPLIT_AT => '1MiB'
create 't', 'f'
load 't', 8000, '{id:06}', VALUE_SIZE => 1000, RATE => 2
heatmap
