//! Gives each object a name of its own, since Tiled's may repeat or be missing.

use std::collections::{BTreeMap, BTreeSet};

use super::items::Item;
use super::tiles;
use crate::Role;

/// The most characters of a name that are kept.
const LONGEST: usize = 200;

/// A name that no other object has is kept. Any other gets the object's id, which no edit changes.
pub fn assign(items: &mut [Item<'_>]) {
    let mut uses = BTreeMap::from([(tiles::NAME.to_owned(), 1)]);
    for name in items.iter().filter(|item| item.role != Role::Nothing).filter_map(given_name) {
        *uses.entry(name).or_insert(0) += 1;
    }
    let mut taken: BTreeSet<String> = uses.keys().cloned().collect();
    for (index, item) in (1..).zip(items) {
        let stem = match given_name(item) {
            Some(name) if uses.get(&name) == Some(&1) => {
                item.name = name;
                continue;
            }
            Some(name) => name,
            None => item.kind.map_or_else(|| item.role.to_string(), tidy),
        };
        item.name = format!("{stem}-{}", item.object.id.unwrap_or(index));
        while !taken.insert(item.name.clone()) {
            item.name = format!("{}-{index}", item.name);
        }
    }
}

fn given_name(item: &Item<'_>) -> Option<String> {
    item.object.name.as_deref().map(tidy)
}

/// A slash would read as the body of a part.
fn tidy(name: &str) -> String {
    format!("{name:.LONGEST$}").replace('/', "-")
}
