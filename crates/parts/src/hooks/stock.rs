//! The hooks of the built-in parts.

use fixmunk_math::Wide;

use super::{Hook, HookContext, Need};

/// Turns on, for good, when something touches its button.
pub(super) const SWITCH: Hook =
    Hook { needs: &[Need::Shape("button"), Need::Variable("on")], run: switch };

/// Blows while it is on. Once linked to a `switch`, it is on when that is.
pub(super) const FAN: Hook = Hook { needs: &[Need::Leak("wind"), Need::Variable("on")], run: fan };

fn switch(part: &mut HookContext<'_>) {
    if part.is_touched("button") {
        part.set_variable("on", Wide::ONE);
    }
    show_while_on(part, "lamp");
}

fn fan(part: &mut HookContext<'_>) {
    if let Some(on) = part.linked("switch").and_then(|switch| switch.variable("on")) {
        part.set_variable("on", on);
    }
    part.switch_leak("wind", is_on(part));
    show_while_on(part, "blur");
}

fn is_on(part: &HookContext<'_>) -> bool {
    part.variable("on") != Wide::ZERO
}

fn show_while_on(part: &mut HookContext<'_>, sprite: &str) {
    part.set_opacity(sprite, if is_on(part) { u8::MAX } else { 0 });
}
