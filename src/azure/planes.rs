//! An operation's name does not give its plane. This tells it from `data/azure-planes.yaml`, where it can.

use std::sync::LazyLock;

use serde::Deserialize;

use super::rbac::{Operation, OperationPattern, Plane};
use crate::input::Source;

#[derive(Default, Deserialize)]
struct Planes {
    data: Vec<OperationPattern>,
    mixed: Vec<OperationPattern>,
}

static PLANES: LazyLock<Planes> = LazyLock::new(|| {
    Source::new(
        "azure-planes.yaml",
        include_str!("../../data/azure-planes.yaml"),
    )
    .parse()
    .unwrap_or_default()
});

/// `None` where the lists cannot tell.
pub fn known_plane(name: &str) -> Option<Plane> {
    let operation = Operation::parse(name, Plane::Control).ok()?;
    let is_among =
        |patterns: &[OperationPattern]| patterns.iter().any(|pattern| pattern.matches(&operation));
    let manages_a_resource = name.split('/').count() == 3 && operation.verb() != "action";
    if is_among(&PLANES.data) {
        Some(Plane::Data)
    } else {
        (manages_a_resource || !is_among(&PLANES.mixed)).then_some(Plane::Control)
    }
}

/// The likeliest plane.
pub fn plane_of(name: &str) -> Plane {
    known_plane(name).unwrap_or(Plane::Control)
}
