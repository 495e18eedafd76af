//! `cargo goldens check` and `cargo goldens write`.

use fixmunk_goldens::{Golden, Result, check_all};

fn main() -> Result<()> {
    match std::env::args().nth(1).as_deref() {
        Some("check") => check_all(),
        Some("write") => Golden::all()?.iter().try_for_each(Golden::write),
        _ => Err("usage: goldens check|write".into()),
    }
}
