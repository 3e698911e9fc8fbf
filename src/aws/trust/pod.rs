//! The pod that wants a role, and the claims in its token.

pub const ASSUME_ROLE_WITH_WEB_IDENTITY: &str = "sts:AssumeRoleWithWebIdentity";
pub const PROVIDER: &str = ":oidc-provider/";

/// What is known of the pod that wants the role.
#[derive(Clone, Default)]
pub struct Pod {
    pub issuer: Option<String>,
    pub namespace: Option<String>,
    pub service_account: Option<String>,
    /// `None` for the usual one.
    pub audience: Option<String>,
}

impl Pod {
    pub fn subject(&self) -> Option<String> {
        Some(format!(
            "system:serviceaccount:{}:{}",
            self.namespace.as_ref()?,
            self.service_account.as_ref()?
        ))
    }

    pub fn audience(&self) -> &str {
        self.audience.as_deref().unwrap_or("sts.amazonaws.com")
    }
}

/// Whether a condition key, in lower case, tests a claim of some token.
pub fn is_claim(key: &str) -> bool {
    [":sub", ":aud", ":amr"]
        .iter()
        .any(|claim| key.ends_with(claim))
}
