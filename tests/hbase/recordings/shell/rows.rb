create 't', {NAME => 'f', VERSIONS => 3}, 'g', SPLITS => ['b', 'c']
scan 't'
count 't'
put 't', 'a', 'f:x', 'one', 1000
put 't', 'a', 'f:x', 'two', 2000
put 't', 'a', 'f:x', 'three', 3000
put 't', 'a', 'f:y', 'Why', 60000
put 't', 'a', 'g:x', 'old', 1000
put 't', 'a', 'g:x', 'new', 1700000000123
put 't', 'b', 'f:x', 'two', 2000
put 't', 'b1', 'f', 'no qualifier', 2000
put 't', 'b1', 'f:a:b', 'colon', 2000
put 't', 'b2', 'g:', '', 2000
put 't', 'c', 'f:n', 12, 2000
put 't', 7, 'f:n', 1.5, 2000
put 't', "d\x00\xFF", "f:\x01", "\xCA\xFE", 2000
put 't', 'd\x00', 'f:q', 'a\b "c" ~', 2000
put 't', 'é', 'f:é', 'é', 2000
for i in 1..3 do put 't', "u#{i}", 'f:n', i * i, i end
2.times { |i| put 't', 'v%02d' % i, 'g:n', "v#{i}", 1 }
scan 't'

# get
get 't', 'a'
get 't', 'missing'
get 't', 7
get 't', "d\x00\xFF"
get 't', 'd\x00'
get 't', 'é', FORMATTER => 'toString'
get 't', 'a', 'f'
get 't', 'a', 'f:'
get 't', 'b1', 'f:'
get 't', 'b1', 'f:a:b'
get 't', 'a', 'f:x', 'g'
get 't', 'a', ['f:y', 'g:x']
get 't', 'a', 'f', 'f:x'
get 't', 'a', 'f:x', 'f'
get 't', 'a', COLUMN => 'f:x', VERSIONS => 2
get 't', 'a', COLUMNS => ['f:x', 'g:x'], VERSIONS => 9
get 't', 'a', VERSIONS => 3
get 't', 'a', 'f:x', VERSIONS => 3
get 't', 'a', TIMESTAMP => 2000
get 't', 'a', COLUMN => 'f:x', TIMESTAMP => 2000
get 't', 'a', TIMERANGE => [1000, 3000]
get 't', 'a', TIMERANGE => [1000, 3000], VERSIONS => 3
get 't', 'a', COLUMN => 'f:x', TIMERANGE => [1000, 3000], VERSIONS => 3
get 't', 'a', COLUMN => 'f:x', TIMERANGE => [1000, 3000], TIMESTAMP => 3000
get 't', 'a', MAXLENGTH => 40
get 't', 'a', FILTER => "ValueFilter(=, 'binary:two')"
get 't', 'a', COLUMN => 'f', FILTER => "QualifierFilter(=, 'binary:y')"
get 't', 'a', {}
get 't', 'a', COLUMN => 'f:y', COLUMNS => 'g:x'
get 't', 'a', 'f:x', 'f', 'f:y'
get 't', 'a', COLUMN => 'f:x', VERSIONS => '2'

# scan
scan 't', STARTROW => 'b', STOPROW => 'c'
scan 't', STARTROW => 'b1', ENDROW => 'b2'
scan 't', STARTROW => 'b', STOPROW => 'b'
scan 't', STARTROW => 'c', STOPROW => 'a'
scan 't', STARTROW => "d\x00", LIMIT => 1
scan 't', STARTROW => 'd\x00', LIMIT => 1
scan 't', STARTROW => 7, LIMIT => 1
scan 't', STOPROW => 'b', VERSIONS => 3
scan 't', REVERSED => true, LIMIT => 3
scan 't', REVERSED => true, STARTROW => 'c', STOPROW => 'b'
scan 't', REVERSED => true, STARTROW => 'b', STOPROW => 'b'
scan 't', REVERSED => true, STARTROW => 'b', STOPROW => 'c'
scan 't', REVERSED => 'true', LIMIT => 1
scan 't', REVERSED => 'false', LIMIT => 1
scan 't', ROWPREFIXFILTER => 'b'
scan 't', ROWPREFIXFILTER => "d\x00\xFF"
scan 't', ROWPREFIXFILTER => 'b', STARTROW => 'b2'
scan 't', ROWPREFIXFILTER => 'b', REVERSED => true
scan 't', COLUMNS => 'g'
scan 't', COLUMNS => 'g:'
scan 't', COLUMN => 'f:x', LIMIT => 2
scan 't', COLUMNS => ['f:y', 'g:n']
scan 't', COLUMNS => ['f', 'f:y'], STOPROW => 'b'
scan 't', COLUMNS => ['f:y', 'f'], STOPROW => 'b'
scan 't', COLUMN => 'f:y', COLUMNS => 'g:n'
scan 't', COLUMNS => [], LIMIT => 1
scan 't', TIMESTAMP => 1000
scan 't', TIMERANGE => [1, 3]
scan 't', TIMERANGE => [3, 3]
scan 't', TIMERANGE => [1, 3], TIMESTAMP => 3
scan 't', LIMIT => 0, STARTROW => 'v'
scan 't', LIMIT => '1'
scan 't', MAXLENGTH => 50, STOPROW => 'b'
scan 't', STARTROW => 'w', FORMATTER => 'toString'
scan 't', CACHE => 1, CACHE_BLOCKS => false, LIMIT => 2
scan 't', RAW => true, VERSIONS => 9, STOPROW => 'b'
scan 't', RAW => true, COLUMNS => 'f:x'
scan 't', RAW => true, COLUMNS => 'g'

# Filters
scan 't', FILTER => "PrefixFilter('b')"
scan 't', FILTER => "PrefixFilter ('b')", REVERSED => true
scan 't', FILTER => "RowFilter(>=, 'binary:u2')"
scan 't', FILTER => "RowFilter(<, 'binaryprefix:b')"
scan 't', FILTER => "RowFilter(=, 'substring:U')"
scan 't', FILTER => "RowFilter(>, 'substring:u')"
scan 't', FILTER => "FamilyFilter(!=, 'binary:f')"
scan 't', FILTER => "QualifierFilter(>, 'binary:x')"
scan 't', FILTER => "ColumnPrefixFilter('x')", VERSIONS => 2
scan 't', FILTER => "ValueFilter(=, 'binary:two')"
scan 't', FILTER => "ValueFilter(=, 'binary:one')", VERSIONS => 3
scan 't', FILTER => "ValueFilter(=, 'binary:old')", VERSIONS => 3
scan 't', FILTER => "ValueFilter(=, 'substring:WH')"
scan 't', FILTER => "ValueFilter(=, 'binary:\xCA\xFE')"
scan 't', FILTER => "ValueFilter(=, 'binary:é')"
scan 't', FILTER => "SingleColumnValueFilter('f', 'x', =, 'binary:two')", STOPROW => 'c'
scan 't', FILTER => "SingleColumnValueFilter('f', 'x', =, 'binary:two', true, true)"
scan 't', FILTER => "SingleColumnValueFilter('f', 'x', =, 'binary:two', true, false)"
scan 't', FILTER => "SingleColumnValueFilter('f', 'n', >, 'binary:12', true, true)"
scan 't', FILTER => "SingleColumnValueFilter('f', 'x', =, 'binary:none')", COLUMNS => 'f:y'
scan 't', FILTER => "SingleColumnValueFilter('f', 'x', =, 'binary:one', true, false)"
scan 't', FILTER => "SingleColumnValueFilter('f', 'x', =, 'binary:one', true, false)", VERSIONS => 2
scan 't', FILTER => "SingleColumnValueFilter('f', 'y', =, 'binary:no') AND FirstKeyOnlyFilter()", STOPROW => 'b'
scan 't', FILTER => "SingleColumnValueFilter('g', 'x', =, 'binary:new', true, true) AND FirstKeyOnlyFilter()"
scan 't', FILTER => "SingleColumnValueFilter('f', 'y', =, 'binary:Why', true, true) AND ColumnPrefixFilter('x')"
scan 't', FILTER => "SingleColumnValueFilter('f', 'y', =, 'binary:Why', true, true) AND ColumnPrefixFilter('n')"
scan 't', FILTER => "SingleColumnValueFilter('f', 'y', =, 'binary:Why', true, true) AND QualifierFilter(=, 'binary:x')"
scan 't', FILTER => "SingleColumnValueFilter('f', 'x', =, 'binary:three', true, true) AND ColumnPrefixFilter('y')"
scan 't', FILTER => "SingleColumnValueFilter('f', 'x', =, 'binary:three') AND SingleColumnValueFilter('g', 'x', !=, 'binary:old', true, true)"
scan 't', FILTER => "SingleColumnValueFilter('f', 'x', =, 'binary:no', true, true) OR SingleColumnValueFilter('f', 'y', =, 'binary:Why', true, true)"
scan 't', FILTER => "ColumnPrefixFilter('y') OR FamilyFilter(=, 'binary:g')"
scan 't', FILTER => "KeyOnlyFilter()", STOPROW => 'b'
scan 't', FILTER => "FirstKeyOnlyFilter()", STOPROW => 'c'
scan 't', FILTER => "FirstKeyOnlyFilter() AND KeyOnlyFilter()", LIMIT => 2
scan 't', FILTER => "FirstKeyOnlyFilter() AND QualifierFilter(=, 'binary:y')"
scan 't', FILTER => "QualifierFilter(=, 'binary:y') AND FirstKeyOnlyFilter()"
scan 't', FILTER => "KeyOnlyFilter() AND ValueFilter(=, 'binary:Why')"
scan 't', FILTER => "PrefixFilter('u') AND ValueFilter(>, 'binary:1')"
scan 't', FILTER => "PrefixFilter('u') OR PrefixFilter('c')"
scan 't', FILTER => "PrefixFilter('c') OR PrefixFilter('a') AND ColumnPrefixFilter('y')"
scan 't', FILTER => "(PrefixFilter('c') OR PrefixFilter('a')) AND ColumnPrefixFilter('y')"
scan 't', FILTER => "RowFilter(=, 'binary:c') OR ValueFilter(=, 'binary:Why')"
scan 't', FILTER => "SingleColumnValueFilter('f', 'n', =, 'binary:4', true, true) OR SingleColumnValueFilter('f', 'y', =, 'binary:Why', true, true)"
scan 't', FILTER => "SingleColumnValueFilter('f', 'y', =, 'binary:Why', true, true) AND FamilyFilter(=, 'binary:g')"
scan 't', FILTER => "FamilyFilter(=, 'binary:g') AND SingleColumnValueFilter('f', 'y', =, 'binary:Why', true, true)"
scan 't', FILTER => "PrefixFilter('u') and KeyOnlyFilter()"
scan 't', FILTER => "PrefixFilter(u)"
scan 't', FILTER => "ValueFilter(=, 'two')"
scan 't', FILTER => "ValueFilter(==, 'binary:two')"
scan 't', FILTER => "NoSuchFilter('a')"
scan 't', FILTER => "PageFilter(1)", STOPROW => 'b'
scan 't', FILTER => "RowFilter(=, 'regexstring:^u[12]')"

# count
count 't'
count 't', INTERVAL => 5
count 't', 4
count 't', INTERVAL => 6, CACHE => 2
count 't', FILTER => "PrefixFilter('u')"
count 't', FILTER => "ValueFilter(=, 'binary:Why')"
count 't', FILTER => "SingleColumnValueFilter('f', 'y', =, 'binary:Why', true, true)"
count 't', FILTER => "SingleColumnValueFilter('f', 'x', =, 'binary:three', true, true)"
count 't', FILTER => "SingleColumnValueFilter('f', 'y', =, 'binary:no')"

# Mistakes
put 't', 'a', 'h:x', 'v'
put 't', '', 'f:x', 'v'
put 't', 'a', 'f:x'
put 't', 'a', 'f:x', 'v', -5
put 't', 'z', 'f:x', 'v', '5'
put 'missing', 'a', 'f:x', 'v'
put t, 'a', 'f:x', 'v'
get 't'
get 't', ''
get 't', 'a', 'h'
get 't', 'a', COLUMN => 'f:x', VERSIONS => 0
get 'missing', 'a'
scan 't', COLUMNS => 'h'
scan 't', TIMERANGE => [3, 1]
scan 't', 'f'
scan 't', STARTROW: 'v', LIMIT => 1
scan 'missing'
count 'missing'
scna 't'
scan 't', {LIMIT => 1]
