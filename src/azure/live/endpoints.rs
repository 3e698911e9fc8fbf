//! Where each of Azure's clouds signs in and answers.

use std::net::IpAddr;

use azure_core::http::Url;

use super::options::{AzureCloud, Options, variable};
use crate::model::{Error, Result};

/// Where one Azure cloud signs in and answers.
pub struct Endpoints {
    pub authority: Url,
    pub resource_manager: Url,
    /// What the token is asked for.
    pub token_scope: String,
    /// The same for `az`. Once its federated token has expired, it has only the one for its own audience.
    pub cli_token_scope: String,
}

impl AzureCloud {
    pub fn named(name: &str) -> Result<Self> {
        clap::ValueEnum::from_str(name, true)
            .map_err(|_| Error::unknown("Azure cloud", name, ["public", "usgov", "china", "bleu"]))
    }

    /// The audience that `az login` asks for.
    fn cli_audience(self) -> &'static str {
        match self {
            Self::Public => "https://management.core.windows.net/",
            Self::Usgov => "https://management.core.usgovcloudapi.net/",
            Self::China => "https://management.core.chinacloudapi.cn/",
            Self::Bleu => "https://management.sovcloud-api.fr/",
        }
    }

    fn hosts(self) -> (&'static str, &'static str) {
        match self {
            Self::Public => ("login.microsoftonline.com", "management.azure.com"),
            Self::Usgov => ("login.microsoftonline.us", "management.usgovcloudapi.net"),
            Self::China => ("login.chinacloudapi.cn", "management.chinacloudapi.cn"),
            Self::Bleu => ("login.sovcloud-identity.fr", "management.sovcloud-api.fr"),
        }
    }
}

impl Endpoints {
    pub fn new(options: &Options) -> Result<Self> {
        let from_environment = || {
            variable("AZURE_ENVIRONMENT")
                .map_or(Ok(AzureCloud::Public), |name| AzureCloud::named(&name))
        };
        let cloud = options.cloud.map_or_else(from_environment, Ok)?;
        let (login, management) = cloud.hosts();
        let authority =
            variable("AZURE_AUTHORITY_HOST").unwrap_or_else(|| format!("https://{login}"));
        let resource_manager = options
            .endpoint
            .clone()
            .unwrap_or_else(|| format!("https://{management}"));
        let resource_manager = origin(&resource_manager, "--azure-endpoint")?;
        let is_of_a_cloud = |host| {
            <AzureCloud as clap::ValueEnum>::value_variants()
                .iter()
                .any(|cloud| cloud.hosts().1 == host)
        };
        // A token for its own audience is of no use to a host that is not Resource Manager.
        let is_foreign = options.is_endpoint_from_project
            && !is_loopback(&resource_manager)
            && !resource_manager.host_str().is_some_and(is_of_a_cloud);
        let scope = |audience: &str| {
            if is_foreign {
                format!("{resource_manager}.default")
            } else {
                format!("{audience}/.default")
            }
        };
        Ok(Self {
            authority: origin(&authority, "AZURE_AUTHORITY_HOST")?,
            token_scope: scope(&format!("https://{management}")),
            cli_token_scope: scope(cloud.cli_audience()),
            resource_manager,
        })
    }
}

/// Errors do not quote the URL, which may hold a password.
fn origin(text: &str, setting: &str) -> Result<Url> {
    let is_origin = |url: &Url| {
        url.path() == "/"
            && url.query().is_none()
            && url.username().is_empty()
            && url.password().is_none()
    };
    match Url::parse(text).ok().filter(is_origin) {
        Some(url) if url.scheme() == "https" || (url.scheme() == "http" && is_loopback(&url)) => {
            Ok(url)
        }
        Some(url) if url.scheme() == "http" => Err(Error::new(format!(
            "{setting} would send credentials unencrypted"
        ))
        .cure("use https://; plain HTTP is for loopback only")),
        _ => Err(Error::new(format!("{setting} is not the URL of a host"))
            .cure("write https://HOST[:PORT]")),
    }
}

fn is_loopback(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default();
    host == "localhost"
        || host
            .trim_matches(['[', ']'])
            .parse::<IpAddr>()
            .is_ok_and(|address| address.is_loopback())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_strange_endpoint_from_a_project_file_gets_only_a_token_of_its_own() {
        let scopes = |endpoint: &str, is_endpoint_from_project| {
            let options = Options {
                cloud: Some(AzureCloud::Public),
                endpoint: Some(endpoint.to_owned()),
                is_endpoint_from_project,
                auth: None,
                client_secret: None,
                subscription: None,
                timeout: std::time::Duration::ZERO,
                concurrency: 1,
            };
            let endpoints = Endpoints::new(&options).unwrap();
            [endpoints.token_scope, endpoints.cli_token_scope]
        };
        let usual = [
            "https://management.azure.com/.default",
            "https://management.core.windows.net//.default",
        ];
        assert_eq!(scopes("https://arm.example", false), usual);
        assert_eq!(scopes("http://127.0.0.1:8", true), usual);
        assert_eq!(scopes("https://management.azure.com", true), usual);
        assert_eq!(
            scopes("https://management.azure.com.example", true),
            ["https://management.azure.com.example/.default"; 2]
        );
    }

    #[test]
    fn plain_http_is_for_loopback_only() {
        for text in [
            "https://arm.example",
            "http://127.0.0.1:8/",
            "http://localhost:8",
            "http://[::1]:8",
        ] {
            assert!(origin(text, "it").is_ok(), "{text}");
        }
        for text in [
            "http://arm.example",
            "http://127.0.0.1.example",
            "http://localhost@arm.example",
            "arm.example",
        ] {
            assert!(origin(text, "it").is_err(), "{text}");
        }
    }
}
