# Lesson 3. A pre-split hashes nothing
restart SERVERS => 4
create 't', 'f', NUMREGIONS => 4, SPLITALGO => 'HexStringSplit'
load 't', 1000, '20240101_{id:06}'
regions 't'
truncate_preserve 't'
load 't', 1000, '{md5(id)[:4]}_20240101_{id:06}'
regions 't'
