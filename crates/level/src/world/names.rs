//! From names to keys, and back.

use std::fmt::{self, Display};

use fixmunk_math::Vec2;
use fixmunk_parts::{BodySpec, Cause, Instance, Key, Knot, Part, Parts, Ranked};
use fixmunk_solver::{Body, Joint};
use serde::{Serialize, Serializer};

use crate::{Level, World};

/// The name of a body, joint, rope or leak.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Name<'a> {
    /// One that the level gave.
    Own(&'a str),
    /// A copy's name and an id in its part, shown as `copy/id`.
    InPart(&'a str, &'a str),
    /// The key of something that code added to the space, shown as `#key`.
    Unnamed(u64),
}

impl Display for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Own(name) => f.write_str(name),
            Self::InPart(copy, id) => write!(f, "{copy}/{id}"),
            Self::Unnamed(key) => write!(f, "#{key}"),
        }
    }
}

impl Serialize for Name<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Own(name) => serializer.serialize_str(name),
            _ => serializer.collect_str(self),
        }
    }
}

/// All of a world that has a say in names, so that the rest can be changed meanwhile.
#[derive(Clone, Copy)]
pub(super) struct Names<'a> {
    pub level: &'a Level,
    pub parts: &'a Parts,
}

impl<'a> Names<'a> {
    /// The copy and the id in `copy/id`, if there is such a copy.
    fn split<'n>(self, name: &'n str) -> Option<(Instance<'a>, &'n str)> {
        let (copy, id) = name.rsplit_once('/')?;
        Some((self.parts.get(copy).ok()?, id))
    }

    fn key<T>(
        self,
        what: &'static str,
        name: &str,
        own: &'a Ranked<T>,
        in_part: impl Fn(&'a Part) -> &'a Ranked<T>,
    ) -> Result<u64, Cause> {
        own.find(what, name).map(|(rank, _)| Key::join(Key::LEVEL, rank)).or_else(|unknown| {
            let Some((copy, id)) = self.split(name) else {
                let key = name.strip_prefix('#').and_then(|key| key.parse().ok());
                return key.filter(|&key| self.entry(key, own, &in_part).is_none()).ok_or(unknown);
            };
            Ok(Key::join(copy.number(), in_part(copy.part()).find(what, id)?.0))
        })
    }

    fn entry<T>(
        self,
        key: u64,
        own: &'a Ranked<T>,
        in_part: impl Fn(&'a Part) -> &'a Ranked<T>,
    ) -> Option<(Name<'a>, &'a T)> {
        let Key { owner, rank } = Key::split(key);
        if owner == Key::LEVEL {
            return own.at(rank).map(|(name, spec)| (Name::Own(name), spec));
        }
        let copy = self.parts.owner_of(key)?;
        in_part(copy.part()).at(rank).map(|(id, spec)| (Name::InPart(copy.name(), id), spec))
    }

    pub fn body_key(self, name: &str) -> Result<u64, Cause> {
        self.key("body", name, &self.level.bodies, |part| &part.bodies)
    }

    pub fn body_entry(self, key: u64) -> Option<(Name<'a>, &'a BodySpec)> {
        self.entry(key, &self.level.bodies, |part| &part.bodies)
    }

    /// The attachment of this name, or the origin of the body of this name.
    pub fn knot(self, name: &str) -> Result<Knot, Cause> {
        match self.level.bodies.find("attachment or body", name) {
            Ok((rank, spec)) => {
                let body = Key::join(Key::LEVEL, rank);
                Ok(Knot { body, anchor: Vec2::ZERO, damps: spec.damps_rope, saved: true })
            }
            Err(unknown) => match self.split(name) {
                Some((copy, id)) => copy.knot(id),
                None => {
                    let body = self.body_key(name).or(Err(unknown))?;
                    Ok(Knot { body, anchor: Vec2::ZERO, damps: false, saved: true })
                }
            },
        }
    }

    /// Refuses a copy that would give one of its elements a name that the level has used.
    pub fn check_free(self, copy: &str, part: &Part) -> Result<(), Cause> {
        let (level, prefix) = (self.level, format!("{copy}/"));
        let is_knot =
            |id: &&str| part.bodies.get(id).is_some() || part.attachments.get(id).is_some();
        let clash = (level.bodies.names_after(&prefix).find(is_knot))
            .or_else(|| level.joints.names_after(&prefix).find(|id| part.joints.get(id).is_some()))
            .or_else(|| level.leaks.names_after(&prefix).find(|id| part.leaks.get(id).is_some()));
        clash.map_or(Ok(()), |id| Err(Cause::Repeated(Name::InPart(copy, id).to_string())))
    }
}

impl World {
    pub(super) fn names(&self) -> Names<'_> {
        Names { level: &self.level, parts: &self.parts }
    }

    /// The body of this name. A part's is `copy/id`.
    pub fn body(&self, name: &str) -> Result<Body<'_>, Cause> {
        self.space.body_with_key(self.names().body_key(name)?).ok_or_else(|| gone(name))
    }

    /// The joint of this name.
    pub fn joint(&self, name: &str) -> Result<Joint<'_>, Cause> {
        let key = self.names().key("joint", name, &self.level.joints, |part| &part.joints)?;
        self.space.joint_with_key(key).ok_or_else(|| gone(name))
    }

    /// The key, in its [leaks](Self::leaks), of the leak of this name.
    pub fn leak_key(&self, name: &str) -> Result<u64, Cause> {
        self.names().key("leak", name, &self.level.leaks, |part| &part.leaks)
    }

    /// Every body with its name, in the order of keys.
    pub fn bodies(&self) -> impl Iterator<Item = (Name<'_>, Body<'_>)> {
        self.space.bodies().map(|body| (self.body_name(body.key()), body))
    }

    /// The name of the body with this key.
    pub fn body_name(&self, key: u64) -> Name<'_> {
        name_in(key, self.names().body_entry(key))
    }

    /// The name of the joint, or the rope, with this key.
    pub fn joint_name(&self, key: u64) -> Name<'_> {
        match self.ropes.with_joint_key(key) {
            Some(rope) => Name::Own(rope.name()),
            None => name_in(key, self.names().entry(key, &self.level.joints, |part| &part.joints)),
        }
    }

    /// The name of the leak with this key.
    pub fn leak_name(&self, key: u64) -> Name<'_> {
        name_in(key, self.names().entry(key, &self.level.leaks, |part| &part.leaks))
    }
}

fn name_in<'a, T>(key: u64, entry: Option<(Name<'a>, T)>) -> Name<'a> {
    entry.map_or(Name::Unnamed(key), |(name, _)| name)
}

fn gone(name: &str) -> Cause {
    Cause::invalid(format_args!("{name:?} has been removed"))
}
