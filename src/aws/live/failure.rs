//! Why a call failed, in words that are the same on every run: no request id, and no text of the service's.

use aws_sdk_iam::error::{ProvideErrorMetadata, SdkError};

use crate::model::{Fact, Unread};

/// Why a call to AWS gave no answer.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Failure {
    /// The entity, or the organization, does not exist.
    Missing,
    /// The resource is there, and has no policy.
    NoPolicy,
    Refused,
    Throttled,
    /// Holds the service's message, to act on and never to print.
    Invalid(String),
    /// The credentials are wrong or have expired; holds the error code.
    Credentials(String),
    /// It may pass on another try.
    Transient(&'static str),
    Other(String),
}

impl Failure {
    pub fn of<E: ProvideErrorMetadata>(error: &SdkError<E>) -> Self {
        let status = error
            .raw_response()
            .map(|response| response.status().as_u16());
        let code: String = error
            .code()
            .unwrap_or_default()
            .chars()
            .filter(char::is_ascii_alphanumeric)
            .take(64)
            .collect();
        match (code.as_str(), status) {
            (
                "NoSuchEntity"
                | "NotFoundException"
                | "ResourceNotFoundException"
                | "AWSOrganizationsNotInUseException",
                _,
            ) => Self::Missing,
            ("NoSuchBucketPolicy" | "RepositoryPolicyNotFoundException", _) => Self::NoPolicy,
            ("AccessDenied" | "AccessDeniedException" | "UnauthorizedOperation", _) => {
                Self::Refused
            }
            (
                "Throttling"
                | "ThrottlingException"
                | "TooManyRequestsException"
                | "RequestThrottled"
                | "SlowDown"
                | "RequestLimitExceeded",
                _,
            )
            | (_, Some(429)) => Self::Throttled,
            ("InvalidInput" | "ValidationError", _) => {
                Self::Invalid(error.message().unwrap_or_default().to_owned())
            }
            (
                "AuthFailure"
                | "ExpiredToken"
                | "RequestExpired"
                | "ExpiredTokenException"
                | "InvalidClientTokenId"
                | "SignatureDoesNotMatch"
                | "UnrecognizedClientException",
                _,
            ) => Self::Credentials(code),
            (_, Some(500..)) => Self::Transient("the service answered with a server error"),
            (_, Some(200..300)) => Self::Transient("the answer could not be read"),
            ("", Some(status)) => Self::Other(format!("the endpoint answered with HTTP {status}")),
            (_, Some(_)) => Self::Other(format!("the service answered {code}")),
            (_, None) => Self::Transient("the endpoint could not be reached, or did not answer"),
        }
    }

    /// For a call that looks one thing up.
    pub fn fact<T>(&self, action: &str) -> Fact<T> {
        if *self == Self::Missing {
            Fact::Absent
        } else {
            Fact::Unread(self.unread(action))
        }
    }

    /// `action` is the permission that the call needs.
    pub fn unread(&self, action: &str) -> Unread {
        let faulted = |why: &str| Unread::Faulted(format!("{action} failed: {why}"));
        let why = match self {
            Self::Refused => return Unread::Refused(action.to_owned()),
            Self::Throttled => return Unread::Throttled(action.to_owned()),
            Self::Missing | Self::NoPolicy => "it found nothing of that name".to_owned(),
            Self::Invalid(_) => "the service refused the request as invalid".to_owned(),
            Self::Credentials(code) => {
                return faulted(&format!("AWS does not accept the credentials ({code})"));
            }
            Self::Transient(why) => return faulted(why),
            Self::Other(why) => why.clone(),
        };
        Unread::Failed(format!("{action} failed: {why}"))
    }
}
