# Lesson 8. Even counts are not even load
restart SERVERS => 2
create 't', 'f', SPLITS => ['1', '2', '3']
load 't', 3600, '{1 + id % 2 * 2}{md5(id)}', RATE => 1
regions 't'
move 'r2'
move 'r3'
load 't', 3600, '{1 + id % 2 * 2}{md5(id)}', RATE => 1
heatmap
