# Lesson 7. One hot row
restart SERVERS => 4
create 't', 'f', NUMREGIONS => 4, SPLITALGO => 'HexStringSplit'
load 't', 1000, '{md5(user)}', FIELDS => {'user' => 'id % 2 * id'}
regions 't'
split 't', 'cfcd208495d565ef66e7dff9f98764da'
advance '2m'
split 't', 'cfcd208495d565ef66e7dff9f98764db'
load 't', 1000, '{md5(user)}', FIELDS => {'user' => 'id % 2 * id'}
regions 't'
