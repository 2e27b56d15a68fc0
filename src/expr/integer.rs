//! Java's arithmetic on longs, a column at a time.

use super::Operator;
use super::vector::Failure;
use crate::base::Fault;

pub fn division_by_zero() -> Fault {
    Fault::new("division by zero", "make the divisor at least 1, as in max(1, n)")
}

pub fn pairwise(left: &[i64], right: &[i64], out: &mut Vec<i64>, f: impl Fn(i64, i64) -> i64) {
    out.extend(left.iter().zip(right).map(|(&a, &b)| f(a, b)));
}

/// `constant` is the right operand, if that never varies.
pub fn binary(
    operator: Operator,
    left: &[i64],
    right: &[i64],
    constant: Option<i64>,
    out: &mut Vec<i64>,
) -> Result<(), Failure> {
    match operator {
        Operator::Add => pairwise(left, right, out, i64::wrapping_add),
        Operator::Subtract => pairwise(left, right, out, i64::wrapping_sub),
        Operator::Multiply => pairwise(left, right, out, i64::wrapping_mul),
        Operator::And => pairwise(left, right, out, |a, b| a & b),
        Operator::Or => pairwise(left, right, out, |a, b| a | b),
        Operator::Xor => pairwise(left, right, out, |a, b| a ^ b),
        Operator::ShiftLeft => pairwise(left, right, out, |a, b| a << (b & 63)),
        Operator::ShiftRight => pairwise(left, right, out, |a, b| a >> (b & 63)),
        Operator::UnsignedShiftRight => {
            pairwise(left, right, out, |a, b| (a as u64 >> (b & 63)) as i64);
        }
        Operator::Divide => divide(left, right, constant, out, |_, _, quotient| quotient)?,
        Operator::Remainder => divide(left, right, constant, out, remainder)?,
    }
    Ok(())
}

fn remainder(dividend: i64, divisor: i64, quotient: i64) -> i64 {
    dividend.wrapping_sub(quotient.wrapping_mul(divisor))
}

/// `Math.floorMod`, as a last step of [`divide`].
pub fn floor_mod(dividend: i64, divisor: i64, quotient: i64) -> i64 {
    let rest = remainder(dividend, divisor, quotient);
    if rest != 0 && (rest ^ divisor) < 0 { rest + divisor } else { rest }
}

/// Hands each dividend, divisor and truncated quotient to `finish`.
pub fn divide(
    dividends: &[i64],
    divisors: &[i64],
    constant: Option<i64>,
    out: &mut Vec<i64>,
    finish: impl Fn(i64, i64, i64) -> i64,
) -> Result<(), Failure> {
    if let Some(divisor @ 2..) = constant {
        // Granlund and Montgomery's reciprocal: a multiplication in place of a division.
        let shift = (divisor - 1).ilog2();
        let reciprocal = ((1u128 << (64 + shift)) / divisor as u128) as u64 + 1;
        out.extend(dividends.iter().map(|&dividend| {
            let product = u128::from(dividend.unsigned_abs()) * u128::from(reciprocal);
            let size = ((product >> 64) as u64 >> shift) as i64;
            let sign = dividend >> 63;
            finish(dividend, divisor, (size ^ sign) - sign)
        }));
    } else if let Some(position) = divisors.iter().position(|&divisor| divisor == 0) {
        return Err((position, division_by_zero()));
    } else {
        pairwise(dividends, divisors, out, |a, b| finish(a, b, a.wrapping_div(b)));
    }
    Ok(())
}
