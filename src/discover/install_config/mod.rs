//! OpenShift's `install-config.yaml` → a selection of `openshift-aws` or `openshift-azure`.
//!
//! The file holds a pull secret and an SSH key. They are never read, and no error here quotes a value.

mod aws;
mod azure;
mod section;

use self::section::Section;
use super::Selected;
use crate::catalog::Selection;
use crate::input::Document;
use crate::model::{Error, Result};

/// `credentialsMode`: where the cluster's operators get their credentials.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Mint,
    Passthrough,
    Manual,
}

const MODES: [(&str, Mode); 3] = [
    ("Mint", Mode::Mint),
    ("Passthrough", Mode::Passthrough),
    ("Manual", Mode::Manual),
];

struct InstallConfig<'a> {
    root: Section<'a>,
    /// `platform.aws` or `platform.azure`.
    platform: Section<'a>,
    mode: Option<Mode>,
    pools: Vec<Pool<'a>>,
}

/// A machine pool's settings for this cloud, laid over `defaultMachinePlatform`.
struct Pool<'a> {
    name: &'a str,
    settings: Section<'a>,
}

const CONTROL_PLANE: &str = "master";
const WORKER: &str = "worker";

pub fn select(document: &Document, selected: &mut Selected) -> Result<()> {
    let root = Section::of(document);
    let (aws, azure) = (
        root.section("platform.aws")?,
        root.section("platform.azure")?,
    );
    let refuse =
        |cause: &str, cure: &str| Err(Error::new(cause).cure(cure).at(&root.origin_of("platform")));
    match (aws.exists(), azure.exists()) {
        (true, false) => aws::select(
            &InstallConfig::new(root, "aws")?,
            selected.configure("openshift-aws")?,
        ),
        (false, true) => azure::select(
            &InstallConfig::new(root, "azure")?,
            selected.configure("openshift-azure")?,
        ),
        (true, true) => refuse(
            "the install-config has both `platform.aws` and `platform.azure`",
            "keep one",
        ),
        (false, false) => refuse(
            "the install-config has neither `platform.aws` nor `platform.azure`",
            "fill in one; other platforms cannot be checked",
        ),
    }
}

impl<'a> InstallConfig<'a> {
    fn new(root: Section<'a>, cloud: &str) -> Result<Self> {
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
    fn of_pools(&self, path: &str) -> Result<Vec<Option<&'a str>>> {
        self.pools
            .iter()
            .map(|pool| pool.settings.text(path))
            .collect()
    }

    fn is_private(&self) -> Result<bool> {
        // A mixed cluster has a public name for its API or its applications.
        let is_private = [("External", false), ("Mixed", false), ("Internal", true)];
        Ok(self.root.one_of("publish", &is_private)? == Some(true))
    }
}

/// Whether a value is final, and not a placeholder that a later tool fills in.
fn is_final(value: &str) -> bool {
    !value.contains(['$', '<', '{'])
}

fn set_features<'a>(
    selection: &mut Selection,
    features: impl IntoIterator<Item = (&'a str, bool)>,
) {
    selection
        .features
        .extend(features.into_iter().map(|(name, on)| (name.to_owned(), on)));
}

/// Sets a variable, unless it has no value or one of its values is still a placeholder.
fn set_variable(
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
