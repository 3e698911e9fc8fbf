//! What a command is to run: the check in its flags, or the checks of a project file.

mod format;

use std::path::{Path, PathBuf};

use clap::ValueEnum;
pub use format::json_schema;

use super::flags;
use crate::aws::arn::check_region;
use crate::azure::Id;
use crate::engine::{AzureSpec, ContextFlag, PrincipalFlag};
use crate::input::{Source, Spanned};
use crate::model::{Error, Origin, Result, text};
use crate::run::{AccountsSpec, CheckSpec, InProject, Waiver, confine, confine_written};

const USUAL_NAMES: [&str; 2] = ["iamready.yaml", "iamready.yml"];

/// The flags, and what a project file adds to them.
pub struct Agenda {
    pub flags: CheckSpec,
    /// None unless a project file is run.
    pub checks: Vec<CheckSpec>,
    pub waivers: Vec<Waiver>,
    pub baseline: Option<PathBuf>,
}

impl Agenda {
    pub fn new(flags: CheckSpec) -> Result<Self> {
        let names_its_own =
            !flags.workloads.is_empty() || !flags.files.is_empty() || flags.question.is_some();
        let mut project = flags.config.clone();
        if project.is_none() && !names_its_own {
            project = USUAL_NAMES
                .into_iter()
                .map(PathBuf::from)
                .find(|path| path.exists());
        }
        match project {
            Some(path) => Self::of_project(&path, flags),
            None if names_its_own
                || !flags.against.is_empty()
                || flags.variables.contains_key("cluster") =>
            {
                Ok(Self {
                    flags,
                    checks: Vec::new(),
                    waivers: Vec::new(),
                    baseline: None,
                })
            }
            None => Err(
                Error::new("nothing to check, and there is no iamready.yaml here").cure(
                    "name a workload (`iamready catalog list`), or pass a file with -f or --config",
                ),
            ),
        }
    }

    fn of_project(path: &Path, flags: CheckSpec) -> Result<Self> {
        if flags.is_untrusted {
            confine(path)?;
        }
        let source = Source::read(path)?;
        let file: format::File = match source.documents()?.as_slice() {
            [only] => only.parse()?,
            _ => {
                return Err(Error::new("a project file is one YAML document")
                    .cure("put all under one `checks`")
                    .at(&source.origin));
            }
        };
        let reader = Reader {
            origin: &source.origin,
            folder: path.parent().unwrap_or(Path::new("")),
        };
        let mut checks = reader.checks(file.checks)?;
        if let Some(unknown) = flags
            .only
            .iter()
            .find(|name| !checks.iter().any(|(own, _)| own == *name))
        {
            return Err(Error::unknown(
                "check",
                unknown,
                checks.iter().map(|(name, _)| name),
            ));
        }
        checks.retain(|(name, _)| flags.only.is_empty() || flags.only.contains(name));
        let waivers = file
            .waivers
            .into_iter()
            .map(|waiver| Waiver::new(waiver.value, source.origin.on_line(waiver.line)));
        let baseline = file.baseline.map(|path| reader.folder.join(path));
        if flags.is_untrusted {
            baseline.as_deref().map(confine_written).transpose()?;
        }
        Ok(Self {
            flags,
            checks: checks.into_iter().map(|(_, check)| check).collect(),
            waivers: waivers.collect::<Result<_>>()?,
            baseline,
        })
    }
}

struct Reader<'a> {
    origin: &'a Origin,
    folder: &'a Path,
}

impl Reader<'_> {
    /// Each with the name that `--only` takes.
    fn checks(
        &self,
        written: Vec<Spanned<format::WrittenCheck>>,
    ) -> Result<Vec<(String, CheckSpec)>> {
        if written.is_empty() {
            return Err(Error::new("the project has no `checks`")
                .cure("add one")
                .at(self.origin));
        }
        let (is_alone, mut checks) = (written.len() == 1, Vec::<(String, CheckSpec)>::new());
        for Spanned { line, value: check } in written {
            let origin = self.origin.on_line(line);
            let name = check
                .name
                .clone()
                .unwrap_or_else(|| (checks.len() + 1).to_string());
            if checks.iter().any(|(earlier, _)| *earlier == name) {
                return Err(Error::new(format!("two checks are named `{name}`"))
                    .cure("rename one")
                    .at(&origin));
            }
            let label = (!is_alone || check.name.is_some()).then(|| name.clone());
            checks.push((
                name,
                self.check(check, label, &origin)
                    .map_err(|error| error.at(&origin))?,
            ));
        }
        Ok(checks)
    }

    fn check(
        &self,
        check: format::WrittenCheck,
        name: Option<String>,
        origin: &Origin,
    ) -> Result<CheckSpec> {
        let paths = |paths: Vec<String>| {
            paths
                .into_iter()
                .map(|path| {
                    if path == "-" {
                        path.into()
                    } else {
                        self.folder.join(path)
                    }
                })
                .collect()
        };
        let identities: Vec<_> = check
            .identities
            .iter()
            .map(|name| name.as_str().into())
            .collect();
        let named = check
            .principals
            .into_iter()
            .map(|(name, who)| (Some(name.as_str().into()), who));
        let principals = check
            .principal
            .map(|who| (None, who))
            .into_iter()
            .chain(named);
        let project = InProject {
            origin: origin.clone(),
            name,
            principals: principals
                .map(|(identity, who)| PrincipalFlag {
                    identity,
                    who: who.as_str().into(),
                })
                .collect(),
            identities: identities.clone(),
            flags: CheckSpec::default(),
        };
        let variables = check.vars.into_iter().map(|(name, values)| {
            let is_given = !values.is_empty() && !values.iter().any(String::is_empty);
            let unset = || {
                Error::new(format!("the variable `{name}` has no value"))
                    .cure("give it one, or remove it")
            };
            if is_given {
                Ok((name, values.value))
            } else {
                Err(unset().at(&self.origin.on_line(values.line)))
            }
        });
        let context = check
            .context
            .iter()
            .map(|(key, values)| self.context(key, values))
            .collect::<Result<Vec<_>>>()?;
        let concurrency = check.concurrency.map(|count| Spanned {
            line: count.line,
            value: count.value.to_string(),
        });
        Ok(CheckSpec {
            workloads: check.workloads,
            files: paths(check.files),
            exclude: check.exclude,
            catalogs: paths(check.catalogs),
            features: flags::features(check.with, check.without)?,
            variables: variables.collect::<Result<_>>()?,
            deployments: check.deployments,
            identities,
            phases: check.phases.into_iter().collect(),
            is_live: check.live && check.against.is_empty(),
            against: paths(check.against),
            boundary: check.boundary.map(|path| self.folder.join(path)),
            scps: paths(check.scps),
            resource_policies: check
                .resource_policies
                .into_iter()
                .map(|(arn, path)| (arn, self.folder.join(path)))
                .collect(),
            rcps: paths(check.rcps),
            session_policies: paths(check.session_policies),
            context: context.concat(),
            missing_context: self.parsed(check.missing_context, choice)?,
            allow_unknown: check.allow_unknown,
            profile: check.profile,
            region: self.parsed(check.region, |region| {
                check_region(region).map(|()| region.to_owned())
            })?,
            timeout: self.parsed(check.timeout, |text| {
                flags::duration(text).map_err(|cure| unfit(text, cure))
            })?,
            concurrency: self.parsed(concurrency, |text| {
                flags::concurrency(text).map_err(|cure| unfit(text, cure))
            })?,
            azure: AzureSpec {
                subscription: self.parsed(check.subscription, Id::subscription)?,
                member_of: check
                    .member_of
                    .iter()
                    .map(|group| group.parse())
                    .collect::<Result<_>>()?,
                azure_cloud: self.parsed(check.azure_cloud, choice)?,
                is_endpoint_from_project: check.azure_endpoint.is_some(),
                azure_endpoint: check.azure_endpoint,
                azure_auth: self.parsed(check.azure_auth, choice)?,
            },
            accounts: AccountsSpec {
                accounts: check.accounts,
                assume_role: check.assume_role,
                external_id: check.external_id,
                subscriptions: check.subscriptions,
            }
            .relative_to(self.folder),
            project: Some(Box::new(project)),
            ..CheckSpec::default()
        })
    }

    /// A key with no value is empty, as in `--context KEY=`.
    fn context(&self, key: &str, values: &Spanned<Vec<String>>) -> Result<Vec<ContextFlag>> {
        let empty: ContextFlag = format!("{key}=")
            .parse()
            .map_err(|error: Error| error.at(&self.origin.on_line(values.line)))?;
        let flags = values.iter().map(|value| ContextFlag {
            value: value.clone(),
            ..empty.clone()
        });
        Ok(if values.is_empty() {
            vec![empty.clone()]
        } else {
            flags.collect()
        })
    }

    fn parsed<T>(
        &self,
        text: Option<Spanned<String>>,
        parse: impl Fn(&str) -> Result<T>,
    ) -> Result<Option<T>> {
        text.map(|text| parse(&text).map_err(|error| error.at(&self.origin.on_line(text.line))))
            .transpose()
    }
}

fn choice<T: ValueEnum>(given: &str) -> Result<T> {
    let names = T::value_variants()
        .iter()
        .filter_map(T::to_possible_value)
        .map(|value| value.get_name().to_owned());
    T::from_str(given, true).map_err(|_| unfit(given, text::suggestion(given, names)))
}

fn unfit(value: &str, cure: String) -> Error {
    Error::new(format!("`{value}` does not fit here")).cure(cure)
}
