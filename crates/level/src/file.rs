//! A level's file.

use std::collections::BTreeMap;
use std::sync::Arc;

use fixmunk_math::{Fx, Vec2, Wide};
use fixmunk_parts::text::{
    BodyText, FORMAT, Given, JointText, LeakText, Named, Num, PartFile, PlacementText, RopeText,
    Tables, check_format, to_json, unless,
};
use fixmunk_parts::{At, Catalogue, Cause, Fault, Part, Parts, Ranked, record};
use fixmunk_solver::Settings;

use crate::{Level, MarkerText};

record! {
    /// A fixmunk level. Y is up, and angles are radians, anticlockwise.
    pub struct LevelFile {
        required {
            /// The version of this format: 1.
            format: Num<u32>,
        }
        optional {
            /// Where an editor finds the JSON Schema.
            #[serde(rename = "$schema")]
            schema: Option<String>,
            /// For people.
            description: Option<String>,
            /// Ticks in a second. Default 60.
            tick_rate: Option<Num<u32>>,
            /// Substeps in a tick. More make contacts and joints stiffer. Default 4.
            substeps: Option<Num<u32>>,
            /// Default: none.
            gravity: Option<Num<Vec2>>,
            /// The share of its velocity and spin that a body keeps each second. Default 1.
            damping: Option<Num<Fx>>,
            /// How many of the level's units make a metre. Default 1.
            length_unit: Option<Num<Fx>>,
            /// The seconds that a group must rest before it sleeps. Default: never.
            sleep_after: Option<Num<Fx>>,
            /// The speed under which a body counts as resting.
            idle_speed: Option<Num<Fx>>,
            /// The stiffness of contacts, as a frequency.
            contact_hertz: Option<Num<Fx>>,
            /// What a body's `buoyant_density` is set against. Default 1.225.
            air_density: Option<Num<Wide>>,
            /// How many may join a match besides those in `players`. Default: enough to make 8.
            guests: Option<Num<u8>>,
            /// Names for shapes to use, besides the built-in ones.
            tables: Tables,
            /// Parts that are defined here, and not in files of their own.
            definitions: Named<PartFile>,
            /// Bodies, by name.
            bodies: Named<BodyText>,
            /// Joints, by name. A part's body is `copy/body`.
            joints: Named<JointText>,
            /// Copies of parts, by name.
            parts: Named<PlacementText>,
            /// Ropes, by name.
            ropes: Named<RopeText>,
            /// Gas leaks, by name.
            leaks: Named<LeakText>,
            /// The copies that players fly, by name. Their parts need a `thruster`.
            players: Named<PlacementText>,
            /// Named places for the game to use, by name.
            markers: Named<MarkerText>,
        }
    }
}

impl LevelFile {
    /// An empty level of today's format.
    pub fn new() -> Self {
        Self { format: Num(FORMAT), ..Self::default() }
    }

    /// The level, with the parts that it names taken from `catalogue`.
    ///
    /// Names and limits are checked when a [`World`](crate::World) starts from it.
    pub fn resolve(&self, catalogue: &Catalogue) -> Result<Level, Fault> {
        check_format(self.format)?;
        let catalogue = catalogue.clone().with_tables(&self.tables);
        let tables = catalogue.tables();
        Ok(Level {
            settings: self.settings(),
            air_density: self.air_density.value_or(Parts::AIR_DENSITY),
            guests: self.guests(),
            bodies: self.bodies.resolve("bodies", |body| body.resolve(tables, 0))?,
            joints: self.joints.resolve("joints", JointText::resolve)?,
            leaks: self.leaks.resolve("leaks", |leak| leak.resolve(tables))?,
            definitions: self.used_parts(&catalogue)?,
            parts: self.parts.resolve("parts", PlacementText::resolve)?,
            players: self.players.resolve("players", PlacementText::resolve)?,
            ropes: self.ropes.rank(RopeText::resolve),
            markers: self.markers.rank(MarkerText::resolve),
        })
    }

    fn guests(&self) -> u8 {
        self.guests.value_or(default_guests(self.players.len()))
    }

    fn settings(&self) -> Settings {
        let default = Settings::default();
        Settings {
            tick_rate: self.tick_rate.value_or(default.tick_rate),
            substeps: self.substeps.value_or(default.substeps),
            gravity: self.gravity.value_or(default.gravity),
            damping: self.damping.value_or(default.damping),
            length_unit: self.length_unit.value_or(default.length_unit),
            sleep_after: self.sleep_after.value(),
            idle_speed: self.idle_speed.value(),
            contact_hertz: self.contact_hertz.value(),
        }
    }

    fn used_parts(&self, catalogue: &Catalogue) -> Result<Ranked<Arc<Part>>, Fault> {
        let defined = (self.definitions)
            .resolve("definitions", |file| file.resolve(catalogue.tables()).map(Arc::new))?;
        let mut used = BTreeMap::new();
        let mut note = |part: &str| {
            if !used.contains_key(part) {
                let own = defined.get(part).map(|(_, definition)| Ok(definition.clone()));
                used.insert(part.to_owned(), own.unwrap_or_else(|| catalogue.part(part))?);
            }
            Ok::<_, Cause>(())
        };
        for (section, copies) in [("parts", &self.parts), ("players", &self.players)] {
            for (name, copy) in copies.iter() {
                note(&copy.part).at("part").at_item(section, &**name)?;
            }
        }
        if self.players.is_empty() && self.guests() > 0 {
            note(Level::GUEST_PART).at("guests")?;
        }
        Ok(used.into_iter().collect())
    }

    /// The file that resolves to `level`. It defines every part but the unchanged built-in ones.
    pub fn of(level: &Level) -> Self {
        let (settings, default, stock) = (level.settings, Settings::default(), Catalogue::new());
        let shapes = level.bodies.values().flat_map(|body| &body.shapes);
        let tables = Tables::for_sounds(shapes.filter_map(|shape| shape.sound.as_ref()));
        let stock = stock.with_tables(&tables);
        let definitions = (level.definitions.iter())
            .filter(|(_, name, part)| stock.part(name).as_ref() != Ok(part))
            .map(|(_, name, part)| (name, PartFile::of(part)));
        Self {
            tick_rate: unless(settings.tick_rate, default.tick_rate),
            substeps: unless(settings.substeps, default.substeps),
            gravity: unless(settings.gravity, default.gravity),
            damping: unless(settings.damping, default.damping),
            length_unit: unless(settings.length_unit, default.length_unit),
            sleep_after: settings.sleep_after.map(Num),
            idle_speed: settings.idle_speed.map(Num),
            contact_hertz: settings.contact_hertz.map(Num),
            air_density: unless(level.air_density, Parts::AIR_DENSITY),
            guests: unless(level.guests, default_guests(level.players.len())),
            tables,
            definitions: definitions.collect(),
            bodies: level.bodies.to_named(|body| BodyText::of(body, 0)),
            joints: level.joints.to_named(JointText::of),
            parts: level.parts.to_named(PlacementText::of),
            ropes: level.ropes.to_named(RopeText::of),
            leaks: level.leaks.to_named(LeakText::of),
            players: level.players.to_named(PlacementText::of),
            markers: level.markers.to_named(MarkerText::of),
            ..Self::new()
        }
    }

    /// The file's text, with one element a line.
    pub fn to_json(&self) -> String {
        to_json(self, 2)
    }
}

fn default_guests(players: usize) -> u8 {
    8usize.saturating_sub(players) as u8
}
