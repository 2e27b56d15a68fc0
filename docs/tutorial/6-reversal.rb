# Lesson 6. Reversal
restart SERVERS => 5
create 't', 'f', SPLITS => ['2', '4', '6', '8']
load 't', 1000, '{reverse(str(1000 + id))}'
regions 't'
truncate_preserve 't'
load 't', 1000, '{MAX_LONG - ts}'
scan 't', LIMIT => 2
regions 't'
