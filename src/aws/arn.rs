//! ARNs, partitions, and the ways to name a principal.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::model::{Error, Result};

#[derive(Debug, Clone, Copy)]
pub struct Arn<'a> {
    pub partition: &'a str,
    pub service: &'a str,
    pub region: &'a str,
    pub account: &'a str,
    pub resource: &'a str,
}

impl<'a> Arn<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        Self::from_fields(text.splitn(6, ':'))
    }

    /// Reads a pattern as IAM does, with `*` for the fields that it leaves out.
    pub fn padded(text: &'a str) -> Option<Self> {
        Self::from_fields(text.splitn(6, ':').chain(std::iter::repeat("*")))
    }

    fn from_fields(mut fields: impl Iterator<Item = &'a str>) -> Option<Self> {
        fields.next().filter(|first| *first == "arn")?;
        let mut next = || fields.next();
        Some(Self {
            partition: next()?,
            service: next()?,
            region: next()?,
            account: next()?,
            resource: next()?,
        })
    }
}

struct Partition {
    name: &'static str,
    region_prefix: &'static str,
    /// Where global services such as IAM are signed.
    global_region: &'static str,
    dns_suffix: &'static str,
}

const COMMERCIAL: Partition = Partition {
    name: "aws",
    region_prefix: "",
    global_region: "us-east-1",
    dns_suffix: "amazonaws.com",
};
const OTHER_PARTITIONS: [Partition; 7] = [
    Partition {
        name: "aws-iso-e",
        region_prefix: "eu-isoe-",
        global_region: "eu-isoe-west-1",
        dns_suffix: "cloud.adc-e.uk",
    },
    Partition {
        name: "aws-iso-f",
        region_prefix: "us-isof-",
        global_region: "us-isof-south-1",
        dns_suffix: "csp.hci.ic.gov",
    },
    Partition {
        name: "aws-cn",
        region_prefix: "cn-",
        global_region: "cn-north-1",
        dns_suffix: "amazonaws.com.cn",
    },
    Partition {
        name: "aws-us-gov",
        region_prefix: "us-gov-",
        global_region: "us-gov-west-1",
        dns_suffix: "amazonaws.com",
    },
    Partition {
        name: "aws-iso",
        region_prefix: "us-iso-",
        global_region: "us-iso-east-1",
        dns_suffix: "c2s.ic.gov",
    },
    Partition {
        name: "aws-iso-b",
        region_prefix: "us-isob-",
        global_region: "us-isob-east-1",
        dns_suffix: "sc2s.sgov.gov",
    },
    Partition {
        name: "aws-eusc",
        region_prefix: "eusc-",
        global_region: "eusc-de-east-1",
        dns_suffix: "amazonaws.eu",
    },
];

/// Where a deployment goes, as far as it is known.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Place {
    pub partition: String,
    pub region: Option<String>,
    pub account: Option<String>,
}

impl Place {
    /// The partition is the principal's, else the region's, else `aws`.
    pub fn new(partition: Option<String>, region: Option<String>, account: Option<String>) -> Self {
        let of_region = OTHER_PARTITIONS.iter().find(|known| {
            region
                .as_ref()
                .is_some_and(|region| region.starts_with(known.region_prefix))
        });
        Self {
            partition: partition
                .unwrap_or_else(|| of_region.unwrap_or(&COMMERCIAL).name.to_owned()),
            region,
            account,
        }
    }

    pub fn dns_suffix(&self) -> &'static str {
        self.known_partition().dns_suffix
    }

    /// The fixed `aws:RequestedRegion` of a global service.
    pub fn global_region(&self, service: &str) -> Option<&'static str> {
        match (service, self.partition.as_str()) {
            ("route53" | "organizations" | "cloudfront", "aws-cn") => Some("cn-northwest-1"),
            ("globalaccelerator", _) => Some("us-west-2"),
            ("iam" | "route53" | "organizations" | "cloudfront" | "waf" | "shield", _) => {
                Some(self.known_partition().global_region)
            }
            _ => None,
        }
    }

    fn known_partition(&self) -> &'static Partition {
        OTHER_PARTITIONS
            .iter()
            .find(|known| known.name == self.partition)
            .unwrap_or(&COMMERCIAL)
    }
}

/// Whether the AWS SDK that this release is built with lists the region.
pub fn is_familiar_region(region: &str) -> bool {
    include_str!("../../data/aws-regions.txt")
        .lines()
        .any(|known| known == region)
}

pub fn check_partition(name: &str) -> Result<()> {
    let names = || {
        [COMMERCIAL.name]
            .into_iter()
            .chain(OTHER_PARTITIONS.iter().map(|known| known.name))
    };
    if names().any(|known| known == name) {
        Ok(())
    } else {
        Err(Error::unknown("partition", name, names()))
    }
}

/// Refuses what is not spelled like a region. New regions pass.
pub fn check_region(region: &str) -> Result<()> {
    let parts: Vec<&str> = region.split('-').collect();
    let is_word =
        |part: &&str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_lowercase());
    match parts.split_last() {
        Some((number, words))
            if words.len() >= 2 && words.iter().all(is_word) && number.parse::<u8>().is_ok() =>
        {
            Ok(())
        }
        _ => {
            Err(Error::new(format!("`{region}` is not an AWS region"))
                .cure("write it like eu-west-1"))
        }
    }
}

/// What kind of principal an ARN names.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum EntityKind {
    Role,
    User,
    Root,
    FederatedUser,
}

/// A principal as a user, a file or STS names it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct PrincipalName {
    /// `None` for a bare name, which may be a role's or a user's.
    pub kind: Option<EntityKind>,
    pub name: String,
    pub home: Option<Home>,
    /// Only where it is exact: a session's ARN drops the role's path.
    pub arn: Option<String>,
}

/// The account that a principal belongs to.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Home {
    pub partition: String,
    pub account: String,
}

impl PrincipalName {
    /// A name that says nothing of its kind or account.
    pub fn bare(name: &str) -> Self {
        Self {
            kind: None,
            name: name.to_owned(),
            home: None,
            arn: None,
        }
    }

    /// Reads an ARN, `role/NAME`, `user/NAME` or a bare name.
    pub fn parse(text: &str) -> Result<Self> {
        Self::try_parse(text).ok_or_else(|| {
            Error::new(format!("`{text}` does not name an AWS user or role"))
                .cure("give an IAM or session ARN, role/NAME, user/NAME, a name, or self")
        })
    }

    fn try_parse(text: &str) -> Option<Self> {
        let arn = if text.starts_with("arn:") {
            Some(Arn::parse(text)?)
        } else {
            None
        };
        if arn
            .is_some_and(|arn| !matches!(arn.service, "iam" | "sts") || !is_account_id(arn.account))
        {
            return None;
        }
        let path: Vec<&str> = arn.map_or(text, |arn| arn.resource).split('/').collect();
        let (kind, name) = match (path.as_slice(), arn) {
            (["root"], Some(_)) => (Some(EntityKind::Root), "root"),
            ([name], None) => (None, *name),
            (["assumed-role", name, ..], _) | (["role", .., name], _) => {
                (Some(EntityKind::Role), *name)
            }
            (["user", .., name], _) => (Some(EntityKind::User), *name),
            (["federated-user", name], Some(_)) => (Some(EntityKind::FederatedUser), *name),
            _ => return None,
        };
        let is_name = !name.is_empty()
            && name
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || b"_+=,.@-".contains(&byte));
        is_name.then(|| Self {
            kind,
            name: name.to_owned(),
            home: arn.map(|arn| Home {
                partition: arn.partition.to_owned(),
                account: arn.account.to_owned(),
            }),
            arn: arn
                .filter(|arn| arn.service == "iam" || kind == Some(EntityKind::FederatedUser))
                .map(|_| text.to_owned()),
        })
    }

    /// Whether both can mean one principal. IAM names ignore case, and paths play no part.
    pub fn could_be(&self, other: &Self) -> bool {
        fn agree<T: PartialEq>(one: Option<T>, other: Option<T>) -> bool {
            one.zip(other).is_none_or(|(one, other)| one == other)
        }
        self.name.eq_ignore_ascii_case(&other.name)
            && agree(self.kind, other.kind)
            && agree(self.home.as_ref(), other.home.as_ref())
    }

    /// The error for a bare name that both a role and a user have.
    pub fn names_both(&self) -> Error {
        let name = &self.name;
        Error::new(format!("both a role and a user are named `{name}`"))
            .cure(format!("write role/{name} or user/{name}"))
    }

    /// The permission set behind an IAM Identity Center role, which is where its grants are made.
    pub fn permission_set(&self) -> Option<&str> {
        self.name
            .strip_prefix("AWSReservedSSO_")?
            .rsplit_once('_')
            .map(|(set, _)| set)
    }
}

pub fn is_account_id(text: &str) -> bool {
    text.len() == 12 && text.bytes().all(|byte| byte.is_ascii_digit())
}

impl fmt::Display for EntityKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// As exact as is known, in a form that [`PrincipalName::parse`] reads back.
impl fmt::Display for PrincipalName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.arn, &self.home, self.kind) {
            (Some(arn), ..) => f.write_str(arn),
            (None, Some(home), Some(kind)) => {
                write!(
                    f,
                    "arn:{}:iam::{}:{kind}/{}",
                    home.partition, home.account, self.name
                )
            }
            (None, None, Some(kind)) => write!(f, "{kind}/{}", self.name),
            (None, _, None) => f.write_str(&self.name),
        }
    }
}

impl From<PrincipalName> for String {
    fn from(who: PrincipalName) -> Self {
        who.to_string()
    }
}

impl TryFrom<String> for PrincipalName {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        Self::parse(&text)
    }
}
