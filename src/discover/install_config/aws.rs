//! `platform.aws` → the features that stand for the installer's permission groups, and the names it will use.

use super::config::{CONTROL_PLANE, InstallConfig, WORKER, set_features, set_variable};
use crate::catalog::{NamedPrincipal, Selection};
use crate::input::placeholder::is_final;
use crate::model::{Error, Origin, Result};

const EDGE: &str = "edge";
/// How much of the cluster's name the installer keeps in resources' names, and the credential operator in users'.
const MAX_NAME: usize = 21;
const MAX_USER_PREFIX: usize = 20;

pub fn select(config: &InstallConfig<'_>, selection: &mut Selection) -> Result<()> {
    let cluster = config
        .root
        .text("metadata.name")?
        .filter(|name| is_final(name));
    if cluster.is_some_and(|name| {
        !name
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "-.".contains(c))
    }) {
        let error = Error::new("the cluster's name is not a DNS name")
            .cure("use letters, digits, `-` and `.`");
        return Err(error.at(&config.root.origin_of("metadata.name")));
    }
    let cluster = cluster.map(name_prefix);
    set_variable(selection, "cluster", cluster.clone());
    set_variable(
        selection,
        "user-prefix",
        cluster
            .iter()
            .map(|name| name.get(..MAX_USER_PREFIX).unwrap_or(name)),
    );

    // The field rule would take a list, and a cluster has one region.
    config.platform.text("region")?;
    hosted_zone(config, selection)?;
    machines(config, selection)?;
    roles(config, cluster.as_deref().unwrap_or("*"), selection)
}

fn hosted_zone(config: &InstallConfig<'_>, selection: &mut Selection) -> Result<()> {
    let (zone, zone_role) = (
        config.platform.text("hostedZone")?,
        config.platform.text("hostedZoneRole")?,
    );
    // A public cluster also writes to the base domain's zone, whose id the file does not give. A zone in another
    // account is written by the role there.
    if config.is_private()? && zone_role.is_none() {
        set_variable(
            selection,
            "hosted-zone",
            zone.map(|id| id.trim_start_matches("/hostedzone/")),
        );
    }
    Ok(())
}

fn machines(config: &InstallConfig<'_>, selection: &mut Selection) -> Result<()> {
    let any_pool = |path| Ok(config.of_pools(path)?.iter().any(Option::is_some));
    let (mut wavelength, mut dedicated_hosts) = (false, false);
    for pool in &config.pools {
        wavelength |= pool.name == EDGE
            && pool
                .settings
                .texts("zones")?
                .iter()
                .any(|zone| zone.contains("-wlz"));
        dedicated_hosts |= pool.name == WORKER && pool.settings.has("hostPlacement")?;
    }
    let features = [
        ("encrypted-volumes", any_pool("rootVolume.kmsKeyARN")?),
        (
            "custom-image",
            any_pool("amiID")? || config.platform.has("amiID")?,
        ),
        ("instance-types", any_pool("type")?),
        ("wavelength", wavelength),
        ("dedicated-hosts", dedicated_hosts),
    ];
    set_features(selection, features);
    set_variable(
        selection,
        "volume-key",
        config
            .of_pools("rootVolume.kmsKeyARN")?
            .into_iter()
            .flatten(),
    );
    if config.pools.iter().any(|pool| pool.name == EDGE) {
        set_variable(selection, "compute-pool", [WORKER, EDGE]);
    }
    Ok(())
}

/// Which roles and instance profiles the installer makes, and which the user brings.
fn roles(config: &InstallConfig<'_>, cluster: &str, selection: &mut Selection) -> Result<()> {
    let (roles, profiles) = (config.of_pools("iamRole")?, config.of_pools("iamProfile")?);
    let (mut all_roles, mut all_profiles, mut makes_a_role) = (Vec::new(), Vec::new(), false);
    for ((pool, role), profile) in config.pools.iter().zip(&roles).zip(&profiles) {
        let or_any = |name: &str| {
            if is_final(name) {
                name.to_owned()
            } else {
                "*".to_owned()
            }
        };
        let made = |what: &str| format!("{cluster}-*-{}-{what}", pool.name);
        all_profiles.push(profile.map_or_else(|| made("profile"), or_any));
        all_roles.push(match (role, profile) {
            // The file does not say which role a profile holds.
            (_, Some(_)) => "*".to_owned(),
            (Some(role), None) => or_any(role),
            (None, None) => made("role"),
        });

        let is_brought = role.is_some() || profile.is_some();
        makes_a_role |= !is_brought;
        let (feature, identity) = match pool.name {
            CONTROL_PLANE => ("control-plane-role", "control-plane"),
            EDGE => ("edge-role", "edge"),
            _ => ("worker-role", "workers"),
        };
        set_features(selection, [(feature, is_brought)]);
        if let Some(role) = role.filter(|role| is_final(role)) {
            let by = Origin::file(config.root.origin().file);
            selection.principals.insert(
                identity.to_owned(),
                NamedPrincipal::new(&format!("role/{role}"), by),
            );
        }
    }
    let (has_role, has_profile) = (
        roles.iter().any(Option::is_some),
        profiles.iter().any(Option::is_some),
    );
    let features = [
        ("new-roles", makes_a_role),
        ("new-profiles", profiles.contains(&None)),
        ("existing-roles", has_role),
        ("existing-profiles", has_profile),
    ];
    set_features(selection, features);
    set_variable(selection, "existing-role", roles.into_iter().flatten());
    set_variable(
        selection,
        "existing-profile",
        profiles.into_iter().flatten(),
    );
    if has_role || has_profile {
        set_variable(selection, "machine-role", all_roles);
        set_variable(selection, "machine-profile", all_profiles);
    }
    Ok(())
}

/// How the names of a cluster's resources start. The installer adds a dash and five random characters.
fn name_prefix(cluster: &str) -> String {
    let words: Vec<&str> = cluster
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let mut prefix = words.join("-");
    prefix.truncate(MAX_NAME);
    prefix.trim_end_matches('-').to_owned()
}

#[cfg(test)]
mod tests {
    use super::name_prefix;

    #[test]
    fn names_are_cleaned_and_cut_as_the_installer_does() {
        assert_eq!(name_prefix("shop.eu--1"), "shop-eu-1");
        assert_eq!(
            name_prefix("payments-production-europe"),
            "payments-production-e"
        );
        assert_eq!(
            name_prefix("payments-productions-europe"),
            "payments-productions"
        );
    }
}
