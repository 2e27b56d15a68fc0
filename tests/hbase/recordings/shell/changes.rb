create 't', {NAME => 'f', VERSIONS => 3}, 'g'
%w[a b c d e f g h p1 p2].each do |row|
  (1..3).each { |time| put 't', row, 'f:x', "x#{time}", time * 1000 }
  put 't', row, 'f:y', 'y', 2000
  put 't', row, 'g:z', 'z', 2000
  end

# Deletes
delete 't', 'a', 'f:x'
get 't', 'a', COLUMN => 'f', VERSIONS => 3
delete 't', 'b', 'f:x', 2000
get 't', 'b', COLUMN => 'f', VERSIONS => 3
delete 't', 'b', 'f:x', 2500
get 't', 'b', COLUMN => 'f', VERSIONS => 3
delete 't', 'c', 'f'
get 't', 'c'
delete 't', 'c', 'f', 2000
get 't', 'c', COLUMN => ['f', 'g'], VERSIONS => 3
deleteall 't', 'd', 'f:x', 2000
get 't', 'd', COLUMN => 'f', VERSIONS => 3
deleteall 't', 'e', 'f:x'
get 't', 'e'
deleteall 't', 'f', 'f'
get 't', 'f'
deleteall 't', 'g'
get 't', 'g'
deleteall 't', 'h', '', 2000
get 't', 'h'
deleteall 't', {ROWPREFIXFILTER => 'p'}, 'g:z'
scan 't', STARTROW => 'p'
deleteall 't', {ROWPREFIXFILTER => 'p', CACHE => 1}
scan 't', STARTROW => 'p'
delete 't', 'missing', 'f:x'
deleteall 't', 'missing', nil, 5
delete 't', 'a', 'h:x'
delete 't', 'a'
deleteall 't', ''
count 't'
scan 't', RAW => true, VERSIONS => 9, STOPROW => 'c'
scan 't', RAW => true, VERSIONS => 9, STARTROW => 'd', STOPROW => 'i'
scan 't', RAW => true, STARTROW => 'd', STOPROW => 'e'
scan 't', RAW => true, VERSIONS => 9, STARTROW => 'i'

# A marker hides a later put of an earlier time, until a major compaction.
put 't', 'd', 'f:x', 'late', 1500
get 't', 'd', COLUMN => 'f:x', VERSIONS => 3
flush 't'
scan 't', RAW => true, VERSIONS => 9, STARTROW => 'd', STOPROW => 'i'
major_compact 't'
scan 't', RAW => true, VERSIONS => 9, STARTROW => 'd'
put 't', 'd', 'f:x', 'late', 1500
get 't', 'd', COLUMN => 'f:x', VERSIONS => 3

# Versions beyond the family's last until a flush.
create 'v', {NAME => 'f', VERSIONS => 2}
(1..4).each { |time| put 'v', 'a', 'f:x', time, time }
put 'v', 'a', 'f:x', 'again', 4
scan 'v', VERSIONS => 9
scan 'v', VERSIONS => 9, RAW => true
get 'v', 'a', COLUMN => 'f:x', TIMESTAMP => 1
delete 'v', 'a', 'f:x'
scan 'v', VERSIONS => 9
flush 'v'
scan 'v', VERSIONS => 9, RAW => true
get 'v', 'a', COLUMN => 'f:x', TIMESTAMP => 1
put 'v', 'b', 'f', 'bare', 1
delete 'v', 'b', 'f'
get 'v', 'b'

# TTL
create 'old', {NAME => 'f', TTL => 60}, {NAME => 'g', TTL => 60, VERSIONS => 3, MIN_VERSIONS => 1}
%w[f:x g:x].each { |column| (1..2).each { |time| put 'old', 'a', column, time, time } }
put 'old', 'b', 'f:x', 'fresh'
scan 'old', VERSIONS => 3
scan 'old', VERSIONS => 3, RAW => true

# Counters and appends
create 'n', 'f'
get_counter 'n', 'a', 'f:c'
incr 'n', 'a', 'f:c'
incr 'n', 'a', 'f:c', 10
incr 'n', 'a', 'f:c', -20
incr 'n', 'a', 'f:c', 0
incr 'n', 'a', 'f:c', '5'
get_counter 'n', 'a', 'f:c'
get 'n', 'a'
incr 'n', 'z', 'f:c', 0
get 'n', 'z'
incr 'n', 'b', 'f'
incr 'n', 'b', 'f:'
put 'n', 'c', 'f:c', 5, 1000
incr 'n', 'c', 'f:c'
get_counter 'n', 'c', 'f:c'
put 'n', 'd', 'f:c', "\x00\x00\x00\x00\x00\x00\x01\x00", 1000
incr 'n', 'd', 'f:c'
put 'n', 'e', 'f:c', "\x00\x00\x00\x00\x00\x00\x00\x01", 9000000000000
incr 'n', 'e', 'f:c'
get 'n', 'e'
append 'n', 'f', 'f:s', 'one'
append 'n', 'f', 'f:s', "\xFF"
append 'n', 'f', 'f:s', 2
append 'n', 'f', 'f', 'bare'
append 'n', 'f', 'f:s:t', '!'
append 'n', 'e', 'f:c', '!'
get 'n', 'e'
get 'n', 'f'
incr 'n', 'a', 'h:c'
append 'n', 'a', 'h:c', 'v'
