# Lesson 5. Salting, and what it costs reads
restart SERVERS => 4
create 't', 'f', SPLITS => ['1', '2', '3']
load 't', 1000, '{id % 4}_{id:03}'
regions 't'
get 't', '2_502'
(0..3).each { |salt| scan 't', STARTROW => "#{salt}_500", STOPROW => "#{salt}_508" }
