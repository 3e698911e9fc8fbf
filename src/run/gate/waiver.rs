//! A gap that a team has decided to live with, and why.

use std::path::Path;

use jiff::civil::Date;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::input::Spanned;
use crate::model::{Cause, Error, Excuse, Finding, Glob, Origin, Result, SubjectId};

/// One glob or a list of them.
type Globs = Option<Vec<String>>;

/// A gap is waived when it fits every key that is given. `*` and `?` are wildcards, and a list means any of them.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Waiver")]
pub struct WrittenWaiver {
    /// Why the gap is acceptable.
    #[schemars(required)]
    reason: Option<String>,
    /// The last day on which it holds, as YYYY-MM-DD in UTC.
    expires: Option<Spanned<String>>,
    #[serde(default, deserialize_with = "given")]
    workload: Globs,
    /// Its cluster's or object's name, or its file.
    #[serde(default, deserialize_with = "given")]
    deployment: Globs,
    #[serde(default, deserialize_with = "given")]
    identity: Globs,
    #[serde(default, deserialize_with = "given")]
    action: Globs,
    /// As the report shows it: an ARN pattern or an Azure scope.
    #[serde(default, deserialize_with = "given")]
    resource: Globs,
    #[serde(default, deserialize_with = "given")]
    cause: Globs,
    /// An AWS account id or an Azure subscription id.
    #[serde(default, deserialize_with = "given")]
    account: Globs,
    /// The manifest or other file that causes the gap.
    #[serde(default, deserialize_with = "given")]
    file: Globs,
}

/// A key with no value is an empty list. Read as left out, it would widen the waiver.
fn given<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Globs, D::Error> {
    Vec::deserialize(deserializer).map(Some)
}

/// A [`WrittenWaiver`] that was found sound.
pub struct Waiver {
    pub origin: Origin,
    pub expires: Option<Date>,
    reason: String,
    /// The globs of each key, as [`Field::folded`] gives them.
    pub(super) written: Vec<(Field, Vec<String>)>,
    tests: Vec<(Field, Vec<Glob>)>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Field {
    Workload,
    Deployment,
    Identity,
    Action,
    Resource,
    Cause,
    Account,
    File,
}

impl Waiver {
    pub fn new(written: WrittenWaiver, origin: Origin) -> Result<Self> {
        let refuse = |cause: &str, cure: &str| Err(Error::new(cause).cure(cure).at(&origin));
        let Some(reason) = written.reason.filter(|reason| !reason.trim().is_empty()) else {
            return refuse(
                "the waiver has no `reason`",
                "say why the gap is acceptable",
            );
        };
        let fields = [
            (Field::Workload, written.workload),
            (Field::Deployment, written.deployment),
            (Field::Identity, written.identity),
            (Field::Action, written.action),
            (Field::Resource, written.resource),
            (Field::Cause, written.cause),
            (Field::Account, written.account),
            (Field::File, written.file),
        ];
        let fields: Vec<(Field, Vec<String>)> = fields
            .into_iter()
            .filter_map(|(field, globs)| Some((field, globs?)))
            .collect();
        if fields
            .iter()
            .any(|(_, globs)| globs.is_empty() || globs.iter().any(String::is_empty))
        {
            return refuse(
                "a key of the waiver has no value",
                "give it one, or remove the key",
            );
        }
        if fields
            .iter()
            .all(|(_, globs)| globs.iter().any(|glob| is_universal(glob)))
        {
            return refuse(
                "the waiver matches everything",
                "name a workload, deployment, identity, action, resource, cause, account or file",
            );
        }
        let causes = fields
            .iter()
            .filter(|(field, _)| *field == Field::Cause)
            .flat_map(|(_, globs)| globs);
        for glob in causes {
            names_a_cause(glob).map_err(|error| error.at(&origin))?;
        }
        let expires = written
            .expires
            .map(|date| parse_date(&date).map_err(|error| error.at(&origin.on_line(date.line))));
        let folded = |(field, globs): (Field, Vec<String>)| {
            (
                field,
                Vec::from_iter(globs.iter().map(|glob| field.folded(glob))),
            )
        };
        let written = Vec::from_iter(fields.into_iter().map(folded));
        let tests = (written.iter())
            .map(|(field, globs)| (*field, globs.iter().map(|glob| Glob::new(glob)).collect()));
        Ok(Self {
            expires: expires.transpose()?,
            reason,
            tests: tests.collect(),
            written,
            origin,
        })
    }

    pub fn has_expired(&self, today: Date) -> bool {
        self.expires.is_some_and(|last_day| last_day < today)
    }

    /// A sensitive value may be written as it is, or as `hide` shows it.
    pub fn matches(
        &self,
        id: &SubjectId,
        finding: &Finding,
        hide: &dyn Fn(&str) -> String,
    ) -> bool {
        self.tests.iter().all(|(field, globs)| {
            let fits = |value: &str| globs.iter().any(|glob| glob.matches(&field.folded(value)));
            field
                .spellings(id, finding, &self.origin)
                .iter()
                .any(|value| fits(value) || fits(&hide(value)))
        })
    }

    pub fn excuse(&self) -> Excuse {
        let expires = self.expires.map(|date| date.to_string());
        Excuse::Waiver {
            reason: self.reason.clone(),
            expires,
            origin: self.origin.clone(),
        }
    }
}

impl Field {
    /// Each way to write its value in a finding.
    pub(super) fn spellings(
        self,
        id: &SubjectId,
        finding: &Finding,
        waiver: &Origin,
    ) -> Vec<String> {
        // A path is written from the project file, or as the report shows it.
        let paths = |path: &str| {
            let folder = waiver.path().and_then(|file| Path::new(file).parent());
            let shown = path.trim_start_matches("./");
            let own =
                folder.and_then(|folder| Path::new(shown).strip_prefix(folder).ok()?.to_str());
            own.into_iter()
                .chain([path, shown])
                .map(str::to_owned)
                .collect::<Vec<_>>()
        };
        match self {
            Self::Workload => vec![id.workload.clone()],
            Self::Deployment => match &id.deployment {
                Some(name) => [
                    name.id.to_string(),
                    name.id.name().to_owned(),
                    name.to_string(),
                ]
                .into_iter()
                .chain(
                    name.source
                        .iter()
                        .chain(&name.file)
                        .flat_map(|path| paths(path)),
                )
                .collect(),
                None => Vec::new(),
            },
            Self::Identity => vec![id.identity.clone()],
            Self::Action => Vec::from_iter(finding.action.clone()),
            Self::Resource => Vec::from_iter(finding.resource.clone()),
            Self::Cause => Vec::from_iter(finding.judgement.cause().map(|cause| cause.to_string())),
            Self::Account => Vec::from_iter(id.account.clone()),
            // Another file that needs the same is not waived with it.
            Self::File if !finding.other_origins.is_empty() => Vec::new(),
            Self::File => finding
                .origin
                .as_ref()
                .map(|origin| paths(&origin.file))
                .unwrap_or_default(),
        }
    }

    /// Neither cloud minds the case of an action, and Azure spells one scope in several.
    pub(super) fn folded(self, text: &str) -> String {
        match self {
            Self::Action | Self::Resource | Self::Account => text.to_lowercase(),
            Self::Workload | Self::Deployment | Self::Identity | Self::Cause | Self::File => {
                text.to_owned()
            }
        }
    }
}

/// Such as `*`, `*:*` and `?*`.
fn is_universal(glob: &str) -> bool {
    glob.contains('*') && glob.chars().all(|c| "*?:/".contains(c))
}

fn names_a_cause(glob: &str) -> Result<()> {
    let causes = || {
        <Cause as clap::ValueEnum>::value_variants()
            .iter()
            .map(Cause::to_string)
    };
    if causes().any(|cause| Glob::new(glob).matches(&cause)) {
        Ok(())
    } else {
        Err(Error::unknown("cause", glob, causes()))
    }
}

fn parse_date(text: &str) -> Result<Date> {
    let date = text
        .parse()
        .ok()
        .filter(|date: &Date| date.to_string() == text);
    date.ok_or_else(|| {
        Error::new(format!("`expires: {text}` is not a date"))
            .cure("write YYYY-MM-DD, such as 2030-01-31")
    })
}
