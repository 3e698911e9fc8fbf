//! The resources that have a policy of their own, and how an ARN leads to one.

use super::arn::{Arn, is_account_id};

/// A kind of resource that takes a policy.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum HolderKind {
    Key,
    /// It stands for the key that it points at.
    Alias,
    Bucket,
    Queue,
    Topic,
    Repository,
    Secret,
    Role,
    Function,
    Table,
    Stream,
    EventBus,
    FileSystem,
}

/// A service, how the resource part of its ARNs starts, and the characters that end the holder's name.
const FORMS: [(&str, &str, &[char], HolderKind); 14] = [
    ("kms", "key/alias/", &[], HolderKind::Alias),
    ("kms", "alias/", &[], HolderKind::Alias),
    ("kms", "key/", &[], HolderKind::Key),
    ("s3", "", &['/'], HolderKind::Bucket),
    ("sqs", "", &[], HolderKind::Queue),
    ("sns", "", &[':'], HolderKind::Topic),
    ("ecr", "repository/", &[], HolderKind::Repository),
    ("secretsmanager", "secret:", &[], HolderKind::Secret),
    ("iam", "role/", &[], HolderKind::Role),
    ("lambda", "function:", &[':'], HolderKind::Function),
    ("dynamodb", "table/", &['/'], HolderKind::Table),
    ("kinesis", "stream/", &['/'], HolderKind::Stream),
    ("events", "event-bus/", &[], HolderKind::EventBus),
    (
        "elasticfilesystem",
        "file-system/",
        &[],
        HolderKind::FileSystem,
    ),
];

/// The resource whose policy governs an ARN: an object's is its bucket.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Holder {
    pub kind: HolderKind,
    pub name: String,
    /// With `*` for what is not known.
    pub arn: String,
    pub region: Option<String>,
    pub account: Option<String>,
}

impl Holder {
    pub fn of(text: &str) -> Option<Self> {
        let arn = Arn::parse(text)?;
        let (_, start, ends, kind) = FORMS.into_iter().find(|(service, start, ..)| {
            *service == arn.service && arn.resource.starts_with(start)
        })?;
        let rest = arn.resource.strip_prefix(start)?;
        let name = if is_address(rest) {
            rest
        } else {
            rest.split(ends).next()?
        };
        // Access points and jobs are S3's too.
        if name.is_empty() || (kind == HolderKind::Bucket && !arn.account.is_empty()) {
            return None;
        }
        let name = match kind {
            // AWS ends a secret's ARN with six characters of its own.
            HolderKind::Secret => name.strip_suffix("-??????").unwrap_or(name),
            _ => name,
        };
        let start = if kind == HolderKind::Alias {
            "alias/"
        } else {
            start
        };
        let Arn {
            partition,
            service,
            region,
            account,
            ..
        } = arn;
        Some(Self {
            kind,
            name: name.to_owned(),
            arn: ["arn", partition, service, region, account, start].join(":") + name,
            region: (!region.is_empty() && !region.contains(['*', '?'])).then(|| region.to_owned()),
            account: is_account_id(account).then(|| account.to_owned()),
        })
    }

    /// Whether it is one resource, and not a pattern for several.
    pub fn is_named(&self) -> bool {
        self.address().is_some() || !self.name.contains(['*', '?'])
    }

    /// A resource of a plan or template may go by `(ADDRESS)`, since AWS has yet to name it.
    pub fn address(&self) -> Option<&str> {
        self.name.strip_prefix('(')?.strip_suffix(')')
    }

    /// What reports call it.
    pub fn label(&self) -> &str {
        self.address().unwrap_or(&self.arn)
    }

    /// Whether it admits nobody whom its own policy does not.
    pub fn must_admit(&self) -> bool {
        matches!(
            self.kind,
            HolderKind::Key | HolderKind::Alias | HolderKind::Role
        )
    }

    /// Whether two of one kind and name can be the same.
    pub fn is_where(&self, other: &Self) -> bool {
        let agree = |one: &Option<String>, other: &Option<String>| {
            one.is_none() || other.is_none() || one == other
        };
        agree(&self.region, &other.region) && agree(&self.account, &other.account)
    }
}

fn is_address(name: &str) -> bool {
    name.starts_with('(') && name.ends_with(')')
}
