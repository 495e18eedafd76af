//! Counts what became of each type of object.

use std::collections::BTreeMap;

use super::items::Item;
use crate::TypeCount;
use crate::read::fold;

pub fn count_types(items: &[Item<'_>]) -> Vec<TypeCount> {
    let mut counts = BTreeMap::new();
    for &Item { kind, role, .. } in items {
        let none_yet = || TypeCount { name: kind.map(String::from), role, count: 0 };
        counts.entry((kind.map(fold), role)).or_insert_with(none_yet).count += 1;
    }
    counts.into_values().collect()
}
