//! The operators and functions: their names, what they take and what they give.

use super::date::MAX_GROWTH;
use super::tree::INT_BYTES;
use super::{Expr, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    UnsignedShiftRight,
}

impl Operator {
    /// `>>>` stands before `>>`, so that the first match is the longest.
    pub const ALL: [Self; 11] = [
        Self::Add,
        Self::Subtract,
        Self::Multiply,
        Self::Divide,
        Self::Remainder,
        Self::And,
        Self::Or,
        Self::Xor,
        Self::ShiftLeft,
        Self::UnsignedShiftRight,
        Self::ShiftRight,
    ];

    pub fn symbol(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Remainder => "%",
            Self::And => "&",
            Self::Or => "|",
            Self::Xor => "^",
            Self::ShiftLeft => "<<",
            Self::ShiftRight => ">>",
            Self::UnsignedShiftRight => ">>>",
        }
    }

    /// Java's: the higher binds tighter.
    pub fn precedence(self) -> u8 {
        match self {
            Self::Or => 1,
            Self::Xor => 2,
            Self::And => 3,
            Self::ShiftLeft | Self::ShiftRight | Self::UnsignedShiftRight => 4,
            Self::Add | Self::Subtract => 5,
            Self::Multiply | Self::Divide | Self::Remainder => 6,
        }
    }
}

/// What an argument must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Parameter {
    /// An integer; text is read as one.
    Int,
    /// Text; an integer is its decimal text.
    Text,
    /// Text or bytes; an integer is its decimal text.
    Bytes,
    /// Taken as it is.
    Any,
    /// Epoch milliseconds; text is read as a date.
    Time,
    /// A constant from 1 to this.
    Width(i64),
    /// A constant date pattern.
    Pattern,
}

macro_rules! functions {
    ($($variant:ident $usage:literal [$($parameter:expr),+];)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Function {
            $($variant),+
        }

        impl Function {
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// A call as the manual shows it.
            pub fn usage(self) -> &'static str {
                match self {
                    $(Self::$variant => $usage),+
                }
            }

            pub(super) fn parameters(self) -> &'static [Parameter] {
                use Parameter::*;
                match self {
                    $(Self::$variant => &[$($parameter),+]),+
                }
            }
        }
    };
}

functions! {
    Abs "abs(x)" [Int];
    FloorMod "floor_mod(x, n)" [Int, Int];
    Min "min(a, b)" [Int, Int];
    Max "max(a, b)" [Int, Int];
    ReverseBits "reverse_bits(x, bits)" [Int, Width(64)];
    Md5 "md5(x)" [Bytes];
    Sha1 "sha1(x)" [Bytes];
    Sha256 "sha256(x)" [Bytes];
    Crc32 "crc32(x)" [Bytes];
    Murmur3 "murmur3(x)" [Bytes];
    Hashcode "hashcode(x)" [Any];
    BytesHash "bytes_hash(x)" [Bytes];
    Fnv64 "fnv64(n)" [Int];
    Long "long(n)" [Int];
    Int "int(n)" [Int];
    Short "short(n)" [Int];
    Byte "byte(n)" [Int];
    Be "be(n, bytes)" [Int, Width(8)];
    Hex "hex(x)" [Bytes];
    Unhex "unhex(text)" [Text];
    Signed "signed(bytes)" [Bytes];
    Unsigned "unsigned(bytes)" [Bytes];
    Concat "concat(a, b, ...)" [Any];
    Str "str(x)" [Any];
    Num "num(text)" [Int];
    Len "len(x)" [Bytes];
    Upper "upper(text)" [Text];
    Lower "lower(text)" [Text];
    Reverse "reverse(x)" [Bytes];
    Date "date(ms, 'yyyyMMddHH')" [Time, Pattern];
    Millis "millis(text, 'dd/MM/yyyy')" [Text, Pattern];
}

/// The name that a usage such as `abs(x)` starts with.
pub(super) fn name_of(usage: &str) -> &str {
    usage.split_once('(').map_or(usage, |(name, _)| name)
}

impl Function {
    pub fn name(self) -> &'static str {
        name_of(self.usage())
    }

    pub fn is_digest(self) -> bool {
        matches!(self, Self::Md5 | Self::Sha1 | Self::Sha256)
    }

    /// Whether it scatters its argument: a digest or an integer hash.
    pub fn is_hash(self) -> bool {
        use Function::*;
        self.is_digest() || matches!(self, Crc32 | Murmur3 | Hashcode | BytesHash | Fnv64)
    }

    pub(super) fn takes(self, count: usize) -> bool {
        match self {
            Self::Concat => count >= 1,
            Self::Millis => matches!(count, 1 | 2),
            _ => count == self.parameters().len(),
        }
    }

    /// The type and the greatest length of what it gives for these checked arguments.
    pub(super) fn result(self, arguments: &[Expr]) -> (Type, usize) {
        use Function::*;
        let first = &arguments[0];
        match self {
            Abs | FloorMod | Min | Max | ReverseBits | Crc32 | Murmur3 | Hashcode | BytesHash
            | Fnv64 | Signed | Unsigned | Num | Len | Millis => (Type::Int, INT_BYTES),
            Md5 => (Type::Text, 32),
            Sha1 => (Type::Text, 40),
            Sha256 => (Type::Text, 64),
            Long => (Type::Bytes, 8),
            Int => (Type::Bytes, 4),
            Short => (Type::Bytes, 2),
            Byte => (Type::Bytes, 1),
            Be => (Type::Bytes, arguments[1].as_int().map_or(8, |bytes| bytes as usize)),
            Hex => (Type::Text, first.max_bytes * 2),
            Unhex => (Type::Bytes, first.max_bytes / 2),
            Concat => arguments.iter().fold((Type::Text, 0), |(ty, bytes), part| {
                (ty.max(part.ty), bytes + part.max_bytes)
            }),
            Str if first.ty != Type::Bytes => (Type::Text, first.max_bytes),
            // A bad byte becomes U+FFFD, and a change of case can treble a letter.
            Str | Upper | Lower => (Type::Text, first.max_bytes * 3),
            Reverse => (first.ty, first.max_bytes),
            Date => (Type::Text, arguments[1].max_bytes * MAX_GROWTH),
        }
    }
}
