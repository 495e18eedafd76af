use fixmunk_math::{Angle, Fx, ParseNumberError, Rot, Wide, fx, vec2};
use proptest::prelude::*;

use crate::{any_fx, any_raw, any_vec2, any_wide, seeded};

#[test]
fn numbers_print_as_their_shortest_decimals() {
    assert_eq!(format!("{} {:?} {}", fx!(0.1), fx!(-3), Fx::EPSILON), "0.1 -3 0.00002");
    assert_eq!(format!("{0:?} {0:.1}", vec2(1, fx!(0.27))), "(1, 0.27) (1.0, 0.3)");
}

#[test]
fn every_fraction_prints_as_text_that_reads_back_and_has_no_spare_digit() {
    for value in (-65_536..=65_536).map(Fx::from_raw) {
        let text = value.to_string();
        assert_eq!(text.parse(), Ok(value), "raw {}", value.raw());
        if let Some((_, fraction)) = text.split_once('.') {
            assert_ne!(format!("{value:.*}", fraction.len() - 1).parse(), Ok(value));
        }
    }
    assert_eq!(format!("{:>6}|{:+}|{}", fx!(-0.5), fx!(10), Fx::ZERO), "  -0.5|+10|0");
}

#[test]
fn decimals_are_rounded_once() {
    // Just under half a raw unit, which `f64` cannot tell from the tie below.
    assert_eq!("0.00000762939453124999999999999".parse(), Ok(Fx::ZERO));
    assert_eq!("-0.00000762939453125".parse(), Ok(-Fx::EPSILON));
    for ten_millionths in 0..20_000 {
        let nearest = Fx::from_ratio(ten_millionths, 10_000_000);
        assert_eq!(format!("0.{ten_millionths:07}").parse(), Ok(nearest));
    }
}

#[test]
fn numbers_parse_as_people_type_them() {
    for text in ["0.25", ".25", "+0.25", "25e-2", "2.5E-1", "0.0025e+2", "000.2500", "2_500.e-4"] {
        assert_eq!(text.parse(), Ok(fx!(0.25)), "{text}");
    }
    assert_eq!("-32768".parse(), Ok(Fx::MIN));
    for text in ["-0", "0e999999999", "1e-99999999999999999999"] {
        assert_eq!(text.parse(), Ok(Fx::ZERO), "{text}");
    }
}

#[test]
fn bad_numbers_get_an_error_that_names_the_cause() {
    for text in ["32768", "-32768.1", "1e5", "1e99999999999999999999", "32767.999999"] {
        let out_of_range = ParseNumberError::OutOfRange { limit: 32_768 };
        assert_eq!(text.parse::<Fx>(), Err(out_of_range), "{text}");
    }
    for text in ["", "-", ".", "1,5", "1.2.3", "1e", "NaN", "inf", "1 m", "e5", "--1", "1e+", "_1"]
    {
        assert_eq!(text.parse::<Fx>(), Err(ParseNumberError::Malformed), "{text}");
    }
}

#[test]
fn readable_formats_hold_decimals_and_binary_ones_raw_integers() {
    let vector = vec2(fx!(0.5), -1);
    assert_eq!(serde_json::to_string(&vector).unwrap(), r#"{"x":"0.5","y":"-1"}"#);
    let bytes = bincode::serde::encode_to_vec(vector, bincode::config::legacy()).unwrap();
    assert_eq!(bytes, [0, 0x80, 0, 0, 0, 0, 0xFF, 0xFF]);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_decimal_parses_to_the_nearest_value(digits in any_raw(), places in 0..24_u32) {
        let (text, scale) = (format!("{digits}e-{places}"), 10_i128.pow(places));
        let parsed = [
            (text.parse().map(|value: Fx| i128::from(value.raw())), 16, 1 << 15),
            (text.parse().map(|value: Wide| i128::from(value.raw())), 32, 1 << 31),
        ];
        for (raw, bits, limit) in parsed {
            match raw {
                Ok(raw) => prop_assert!(2 * (raw * scale - (i128::from(digits) << bits)).abs() <= scale),
                Err(_) => prop_assert!(i128::from(digits).abs() / scale >= limit - 1),
            }
        }
    }

    #[test]
    fn every_value_survives_text_and_bytes(
        vector in any_vec2(), wide in any_wide(), angle in any_raw(), turn in any_fx(),
    ) {
        let values = (vector, wide, Angle::from_raw(angle), Rot::from_angle(turn));
        prop_assert_eq!(wide.to_string().parse::<Wide>(), Ok(wide));
        prop_assert_eq!(values, serde_json::from_str(&serde_json::to_string(&values)?)?);
        let config = bincode::config::standard();
        let bytes = bincode::serde::encode_to_vec(values, config).unwrap();
        prop_assert_eq!(values, bincode::serde::decode_from_slice(&bytes, config).unwrap().0);
    }
}
