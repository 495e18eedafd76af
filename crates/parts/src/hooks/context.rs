//! What a hook can see and do.

use fixmunk_leak::Leaks;
use fixmunk_math::Wide;
use fixmunk_solver::{BodyId, JointId, Space};

use crate::cells::Memory;
use crate::parts::Roster;
use crate::{Instance, Key};

/// One copy of a part, as its [`Hook`](crate::Hook) sees it.
///
/// An element may have been removed while the game ran. Reading it then gives nothing, and
/// changing it does nothing.
#[derive(Debug)]
pub struct HookContext<'a> {
    /// The space that it is in.
    pub space: &'a mut Space,
    /// The leaks of that space.
    pub leaks: &'a mut Leaks,
    pub(crate) roster: &'a Roster,
    pub(crate) memory: &'a mut Memory,
    pub(crate) number: u32,
}

impl HookContext<'_> {
    /// The copy itself.
    pub fn this(&self) -> Instance<'_> {
        self.roster.instance(self.number, self.memory).expect("only placed copies have hooks run")
    }

    /// The copy that the level has given it as `link`. Copies run in the order of their keys, so an
    /// earlier one has already run in this tick.
    pub fn linked(&self, link: &str) -> Option<Instance<'_>> {
        let (_, name) = self.this().placement().links.get(link)?;
        self.roster.find(name, self.memory).ok()
    }

    /// The handle of one of its bodies.
    pub fn body(&self, id: &str) -> Option<BodyId> {
        self.this().body(self.space, id).map(|body| body.id())
    }

    /// The handle of one of its joints.
    pub fn joint(&self, id: &str) -> Option<JointId> {
        self.this().joint(self.space, id).map(|joint| joint.id())
    }

    /// Whether a solid shape touches its shape with this id.
    pub fn is_touched(&self, shape: &str) -> bool {
        let Ok((rank, index)) = self.this().part().find_shape(shape) else { return false };
        let body_key = Key::join(self.number, rank);
        let Some(body) = self.space.body_with_key(body_key) else { return false };
        body.arbiters().any(|arbiter| {
            let [a, b] = arbiter.parties();
            let (own, other) = if a.body_key == body_key { (a, b) } else { (b, a) };
            Key::split(own.shape_key).owner == index && !other.sensor
        })
    }

    /// The value of one of its variables, or 0.
    pub fn variable(&self, name: &str) -> Wide {
        self.this().variable(name).unwrap_or_default()
    }

    /// Sets one of its variables.
    pub fn set_variable(&mut self, name: &str, value: Wide) {
        let hook = self.this().part().hook.as_ref();
        if let Some((rank, &defined)) = hook.and_then(|hook| hook.variables.get(name)) {
            self.memory.variables.set(Key::join(self.number, rank), value, defined);
        }
    }

    /// Sets the opacity of one of its sprites.
    pub fn set_opacity(&mut self, sprite: &str, opacity: u8) {
        let sprite = self.this().part().sprites.get(sprite);
        if let Some((rank, defined)) = sprite.map(|(rank, sprite)| (rank, sprite.opacity)) {
            self.memory.opacities.set(Key::join(self.number, rank), opacity, defined);
        }
    }

    /// Switches one of its leaks on or off.
    pub fn switch_leak(&mut self, id: &str, on: bool) {
        if let Some(key) = self.this().leak_key(id) {
            _ = self.leaks.switch(key, on);
        }
    }
}
