# Lesson 1. One region and its first split
restart SERVERS => 3, SPLIT_AT => '1MiB'
create 't', 'f'
load 't', 1000, '{id:06}', VALUE_SIZE => 1000
regions 't'
explain on
get 't', '000900'
load 't', 100, '{id:06}', VALUE_SIZE => 1000
get 't', '000900'
advance '5m'
