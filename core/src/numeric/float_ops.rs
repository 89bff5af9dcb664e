//! What the float ops of arith and math compute, by the op's name.
//!
//! They work in `f64` and round to the type. For the basic operations on narrower types that is exactly rounded too.

use super::Float;

pub fn float_unary(name: &str) -> Option<fn(f64) -> f64> {
    Some(match name {
        "arith.negf" => |x| -x,
        "math.absf" => f64::abs,
        "math.ceil" => f64::ceil,
        "math.floor" => f64::floor,
        "math.trunc" => f64::trunc,
        "math.round" => f64::round,
        "math.roundeven" => f64::round_ties_even,
        "math.sqrt" => f64::sqrt,
        "math.rsqrt" => |x| x.sqrt().recip(),
        "math.cbrt" => libm::cbrt,
        "math.exp" => libm::exp,
        "math.exp2" => libm::exp2,
        "math.expm1" => libm::expm1,
        "math.log" => libm::log,
        "math.log2" => libm::log2,
        "math.log10" => libm::log10,
        "math.log1p" => libm::log1p,
        "math.sin" => libm::sin,
        "math.cos" => libm::cos,
        "math.tan" => libm::tan,
        "math.asin" => libm::asin,
        "math.acos" => libm::acos,
        "math.atan" => libm::atan,
        "math.sinh" => libm::sinh,
        "math.cosh" => libm::cosh,
        "math.tanh" => libm::tanh,
        "math.asinh" => libm::asinh,
        "math.acosh" => libm::acosh,
        "math.atanh" => libm::atanh,
        "math.erf" => libm::erf,
        "math.erfc" => libm::erfc,
        _ => return None,
    })
}

pub fn float_binary(name: &str) -> Option<fn(f64, f64) -> f64> {
    Some(match name {
        "arith.addf" => |a, b| a + b,
        "arith.subf" => |a, b| a - b,
        "arith.mulf" => |a, b| a * b,
        "arith.divf" => |a, b| a / b,
        "arith.remf" => libm::fmod,
        "arith.maximumf" => libm::fmaximum,
        "arith.minimumf" => libm::fminimum,
        "arith.maxnumf" => libm::fmaximum_num,
        "arith.minnumf" => libm::fminimum_num,
        "math.copysign" => f64::copysign,
        "math.powf" => libm::pow,
        "math.atan2" => libm::atan2,
        _ => return None,
    })
}

pub fn float_test(name: &str) -> Option<fn(Float) -> bool> {
    Some(match name {
        "math.isfinite" => |x| x.value().is_finite(),
        "math.isinf" => |x| x.value().is_infinite(),
        "math.isnan" => |x| x.value().is_nan(),
        "math.isnormal" => |x| x.value().is_finite() && x.value().abs() >= x.kind.smallest_normal(),
        _ => return None,
    })
}

/// A predicate of `arith.cmpf`.
pub fn compare_floats(predicate: &str, a: f64, b: f64) -> bool {
    match (predicate, a.partial_cmp(&b)) {
        ("true", _) | ("ord", Some(_)) => true,
        ("false", _) | ("uno", Some(_)) => false,
        (_, None) => predicate.starts_with('u'),
        (_, Some(order)) => super::holds(predicate.trim_start_matches(['o', 'u']), order),
    }
}
