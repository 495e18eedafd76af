//! Tables that are printed a row at a time, as results come in.

use std::fmt::Display;

const LABEL_WIDTH: usize = 28;
const CELL_WIDTH: usize = 11;

pub fn heading(title: &str, columns: impl IntoIterator<Item = impl Display>) {
    println!("\n## {title}");
    row("", columns);
}

pub fn row(label: &str, cells: impl IntoIterator<Item = impl Display>) {
    let cells = cells.into_iter().map(|cell| format!(" {:>CELL_WIDTH$}", cell.to_string()));
    println!("{label:LABEL_WIDTH$}{}", cells.collect::<String>());
}

/// A figure to at least three digits, or a dash.
pub fn figure(value: impl Into<Option<f64>>) -> String {
    match value.into() {
        None => "-".into(),
        Some(value) if value.abs() < 10.0 => format!("{value:.2}"),
        Some(value) if value.abs() < 100.0 => format!("{value:.1}"),
        Some(value) if value.abs() < 1e9 => format!("{value:.0}"),
        Some(value) => format!("{value:.0e}"),
    }
}
