//! The parts of an install-config that both clouds share.

use super::section::Section;
use crate::catalog::Selection;
use crate::input::placeholder::is_final;
use crate::model::Result;

/// `credentialsMode`: where the cluster's operators get their credentials.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Mint,
    Passthrough,
    Manual,
}

const MODES: [(&str, Mode); 3] = [
    ("Mint", Mode::Mint),
    ("Passthrough", Mode::Passthrough),
    ("Manual", Mode::Manual),
];

pub struct InstallConfig<'a> {
    pub root: Section<'a>,
    /// `platform.aws` or `platform.azure`.
    pub platform: Section<'a>,
    pub mode: Option<Mode>,
    pub pools: Vec<Pool<'a>>,
}

/// A machine pool's settings for this cloud, laid over `defaultMachinePlatform`.
pub struct Pool<'a> {
    pub name: &'a str,
    pub settings: Section<'a>,
}

pub const CONTROL_PLANE: &str = "master";
pub const WORKER: &str = "worker";

impl<'a> InstallConfig<'a> {
    pub fn new(root: Section<'a>, cloud: &str) -> Result<Self> {
        let own = format!("platform.{cloud}");
        let platform = root.section(&own)?;
        let defaults = platform.section("defaultMachinePlatform")?;
        let pool = |name, of: &Section<'a>| {
            Ok(Pool {
                name,
                settings: of.section(&own)?.over(&defaults),
            })
        };

        let mut pools = vec![pool(CONTROL_PLANE, &root.section("controlPlane")?)?];
        for compute in root.sections("compute")? {
            pools.push(pool(compute.text("name")?.unwrap_or(WORKER), &compute)?);
        }
        if !pools.iter().any(|pool| pool.name == WORKER) {
            pools.push(Pool {
                name: WORKER,
                settings: defaults,
            });
        }
        Ok(Self {
            mode: root.one_of("credentialsMode", &MODES)?,
            root,
            platform,
            pools,
        })
    }

    /// A setting of each pool, in the pools' order.
    pub fn of_pools(&self, path: &str) -> Result<Vec<Option<&'a str>>> {
        self.pools
            .iter()
            .map(|pool| pool.settings.text(path))
            .collect()
    }

    pub fn is_private(&self) -> Result<bool> {
        // A mixed cluster has a public name for its API or its applications.
        let is_private = [("External", false), ("Mixed", false), ("Internal", true)];
        Ok(self.root.one_of("publish", &is_private)? == Some(true))
    }
}

pub fn set_features<'a>(
    selection: &mut Selection,
    features: impl IntoIterator<Item = (&'a str, bool)>,
) {
    selection
        .features
        .extend(features.into_iter().map(|(name, on)| (name.to_owned(), on)));
}

/// Sets a variable, unless it has no value or one of its values is still a placeholder.
pub fn set_variable(
    selection: &mut Selection,
    name: &str,
    values: impl IntoIterator<Item = impl Into<String>>,
) {
    let mut values: Vec<String> = values.into_iter().map(Into::into).collect();
    values.sort();
    values.dedup();
    if !values.is_empty() && values.iter().all(|value| is_final(value)) {
        selection.variables.insert(name.to_owned(), values);
    }
}
