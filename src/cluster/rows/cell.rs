//! A cell in 32 bytes, with what does not fit kept in a log that its table shares.

use std::cmp::{Ordering, Reverse};

use crate::cluster::Head;
use crate::cluster::hfile::CELL_OVERHEAD;

/// In the order in which cells of one column and time sort.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum CellKind {
    /// Hides all of a row's cells in the family up to its time; its qualifier is empty.
    DeleteFamily,
    /// Hides a column's versions up to its time.
    DeleteColumn,
    /// Hides the version with its time.
    Delete,
    Put,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value<'a> {
    Bytes(&'a [u8]),
    /// A workload's value, of which only the size matters.
    Filler(u32),
}

/// A cell without its row, as it is written and read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NewCell<'a> {
    /// The family's place in the table's descriptor.
    pub family: usize,
    pub qualifier: &'a [u8],
    pub timestamp: i64,
    pub kind: CellKind,
    pub value: Value<'a>,
}

impl NewCell<'_> {
    /// The qualifier of a workload's cell, unless its design names another.
    pub const QUALIFIER: &'static [u8] = b"q";
    /// The longest KeyValue that a [`Cell`] can stand for; HBase's own limit is 10 MiB.
    pub const MAX_LENGTH: usize = (1 << LENGTH_BITS) - 1;

    /// The length of its KeyValue.
    #[inline]
    pub fn length(&self, row: &[u8], family_length: usize) -> usize {
        let value = match self.value {
            Value::Bytes(bytes) => bytes.len(),
            Value::Filler(length) => length as usize,
        };
        CELL_OVERHEAD + row.len() + family_length + self.qualifier.len() + value
    }
}

const LENGTH_BITS: u32 = 24;
const SEQUENCE_MASK: u64 = 7 << LENGTH_BITS;
const LOGGED: u64 = 1 << 27;
const PAYLOAD_SHIFT: u32 = 28;

/// Most cells are a workload's put under a short row, and need nothing but these 32 bytes.
#[derive(Clone, Copy, Debug)]
pub struct Cell {
    high: u128,
    low: u64,
    /// From the top: its timestamp or its place in the log (36 bits), which of the two that is (1),
    /// the bytes of its sequence id (3) and the length of its KeyValue (24).
    packed: u64,
}

impl Cell {
    #[inline]
    pub(super) fn head(&self) -> Head {
        Head { high: self.high, low: self.low }
    }

    /// Rises with the time at which it was written.
    #[inline]
    pub(super) fn arrival(&self) -> u64 {
        self.packed
    }

    /// Its bytes in an HFile.
    #[inline]
    pub(super) fn stored_size(&self) -> u64 {
        self.length() as u64 + ((self.packed & SEQUENCE_MASK) >> LENGTH_BITS)
    }

    pub(super) fn reset_sequence_id(&mut self) {
        self.packed = self.packed & !SEQUENCE_MASK | 1 << LENGTH_BITS;
    }

    /// Whether it is surely a put, known without a look at the log.
    #[inline]
    pub(super) fn is_plain(&self) -> bool {
        self.packed & LOGGED == 0
    }

    #[inline]
    fn length(&self) -> usize {
        self.packed as usize & NewCell::MAX_LENGTH
    }

    fn payload(&self) -> u64 {
        self.packed >> PAYLOAD_SHIFT
    }
}

/// The long rows, qualifiers, values and delete markers of a table.
#[derive(Default)]
pub struct CellLog {
    /// The first timestamp seen, from which those of plain cells count.
    epoch_ms: Option<i64>,
    bytes: Vec<u8>,
    has_deletes: bool,
}

/// A log entry: timestamp (8), kind (1), whether a value follows (1), then the lengths of the row's
/// tail (2) and of the qualifier (4); after it come the tail, the qualifier and the value.
const ENTRY_HEADER: usize = 16;

struct Entry<'a> {
    timestamp: i64,
    kind: CellKind,
    row_tail: &'a [u8],
    qualifier: &'a [u8],
    /// The log from the value on, if it is kept.
    value: Option<&'a [u8]>,
}

impl CellLog {
    /// An entry is fetched this many cells before it is needed.
    pub(super) const AHEAD: usize = 16;

    #[inline]
    pub(in crate::cluster) fn add(
        &mut self,
        head: Head,
        row: &[u8],
        cell: &NewCell,
        length: usize,
        sequence_bytes: u8,
    ) -> Cell {
        let since_epoch = cell.timestamp.wrapping_sub(*self.epoch_ms.get_or_insert(cell.timestamp));
        let is_plain = !head.is_partial()
            && cell.qualifier == NewCell::QUALIFIER
            && matches!((cell.kind, cell.value), (CellKind::Put, Value::Filler(_)))
            && (0..1 << (64 - PAYLOAD_SHIFT)).contains(&since_epoch);
        let payload = match is_plain {
            true => (since_epoch as u64) << PAYLOAD_SHIFT,
            false => self.append(row, cell) << PAYLOAD_SHIFT | LOGGED,
        };
        let packed = payload | u64::from(sequence_bytes) << LENGTH_BITS | length as u64;
        Cell { high: head.high, low: head.low, packed }
    }

    fn append(&mut self, row: &[u8], cell: &NewCell) -> u64 {
        let offset = self.bytes.len() as u64;
        let tail = row.get(Head::BYTES..).unwrap_or_default();
        let mut header = [0; ENTRY_HEADER];
        header[..8].copy_from_slice(&cell.timestamp.to_le_bytes());
        header[8] = cell.kind as u8;
        header[9] = matches!(cell.value, Value::Bytes(_)).into();
        header[10..12].copy_from_slice(&(tail.len() as u16).to_le_bytes());
        header[12..].copy_from_slice(&(cell.qualifier.len() as u32).to_le_bytes());
        self.bytes.extend_from_slice(&header);
        self.bytes.extend_from_slice(tail);
        self.bytes.extend_from_slice(cell.qualifier);
        if let Value::Bytes(value) = cell.value {
            self.bytes.extend_from_slice(value);
        }
        self.has_deletes |= cell.kind != CellKind::Put;
        offset
    }

    #[inline(always)]
    fn entry(&self, cell: &Cell) -> Entry<'_> {
        use CellKind::{Delete, DeleteColumn, DeleteFamily, Put};
        if cell.is_plain() {
            let timestamp = self.epoch_ms.unwrap_or_default().wrapping_add(cell.payload() as i64);
            let qualifier = NewCell::QUALIFIER;
            return Entry { timestamp, kind: Put, row_tail: &[], qualifier, value: None };
        }
        let (header, rest) = self.bytes[cell.payload() as usize..]
            .split_first_chunk::<ENTRY_HEADER>()
            .expect("a logged cell points at an entry");
        let header = u128::from_le_bytes(*header);
        let (row_tail, rest) = rest.split_at(usize::from((header >> 80) as u16));
        let (qualifier, rest) = rest.split_at((header >> 96) as usize);
        Entry {
            timestamp: header as i64,
            kind: [DeleteFamily, DeleteColumn, Delete, Put][(header >> 64) as usize & 3],
            row_tail,
            qualifier,
            value: ((header >> 72) as u8 == 1).then_some(rest),
        }
    }

    /// Starts to fetch the cell's entry. In key order, entries lie all over the log.
    #[inline]
    pub(super) fn prefetch(&self, cell: &Cell) {
        if !cell.is_plain() {
            let entry = self.bytes.as_ptr().wrapping_add(cell.payload() as usize);
            branches::prefetch_read_data::<u8, 0>(entry);
            branches::prefetch_read_data::<u8, 0>(entry.wrapping_add(2 * ENTRY_HEADER));
        }
    }

    /// The cells in turn, each with its entry fetched while those before it are used.
    #[inline]
    pub(super) fn fetching<'a>(&self, cells: &'a [Cell]) -> impl Iterator<Item = &'a Cell> {
        cells.iter().enumerate().map(move |(at, cell)| {
            cells.get(at + Self::AHEAD).inspect(|later| self.prefetch(later));
            cell
        })
    }

    pub(super) fn has_deletes(&self) -> bool {
        self.has_deletes
    }

    pub fn row(&self, cell: &Cell) -> Vec<u8> {
        let mut row = Vec::new();
        self.copy_row(cell, &mut row);
        row
    }

    /// As [`CellLog::row`], into a buffer that is used again and again.
    pub(super) fn copy_row<'a>(&self, cell: &Cell, row: &'a mut Vec<u8>) -> &'a [u8] {
        cell.head().copy_to(row);
        row.extend_from_slice(self.entry(cell).row_tail);
        row
    }

    /// The cell as it was written to the family at `family`, whose name has `family_length` bytes.
    pub fn read(&self, cell: &Cell, family: usize, family_length: usize) -> NewCell<'_> {
        let Entry { timestamp, kind, qualifier, value, row_tail } = self.entry(cell);
        let empty = NewCell { family, qualifier, timestamp, kind, value: Value::Filler(0) };
        let length = cell.length() - cell.head().len() - empty.length(row_tail, family_length);
        let value =
            value.map_or(Value::Filler(length as u32), |rest| Value::Bytes(&rest[..length]));
        NewCell { value, ..empty }
    }

    /// Qualifier, timestamp and kind.
    #[inline]
    pub(super) fn column(&self, cell: &Cell) -> (&[u8], i64, CellKind) {
        let entry = self.entry(cell);
        (entry.qualifier, entry.timestamp, entry.kind)
    }

    #[inline]
    pub(super) fn same_row(&self, a: &Cell, b: &Cell) -> bool {
        a.head() == b.head()
            && (!a.head().is_partial() || self.entry(a).row_tail == self.entry(b).row_tail)
    }

    /// Whether the cell's row sorts before `row`, whose head is given.
    pub(super) fn is_before(&self, cell: &Cell, head: Head, row: &[u8]) -> bool {
        match cell.head().cmp(&head) {
            Ordering::Equal if head.is_partial() => self.entry(cell).row_tail < &row[Head::BYTES..],
            order => order.is_lt(),
        }
    }

    /// HBase's order: by row and qualifier, then newest first.
    #[inline]
    pub(super) fn compare(&self, a: &Cell, b: &Cell) -> Ordering {
        if a.high != b.high {
            return if a.high < b.high { Ordering::Less } else { Ordering::Greater };
        }
        if a.low != b.low {
            return if a.low < b.low { Ordering::Less } else { Ordering::Greater };
        }
        self.compare_tied(a, b)
    }

    #[inline(never)]
    fn compare_tied(&self, a: &Cell, b: &Cell) -> Ordering {
        if a.is_plain() && b.is_plain() {
            return b.packed.cmp(&a.packed);
        }
        let order = |cell: &Cell| {
            let entry = self.entry(cell);
            let arrival = (!cell.is_plain(), cell.packed);
            (
                entry.row_tail,
                entry.qualifier,
                Reverse(entry.timestamp),
                entry.kind,
                Reverse(arrival),
            )
        };
        order(a).cmp(&order(b))
    }
}
