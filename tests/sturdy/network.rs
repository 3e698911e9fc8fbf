//! Proxies and private certificate authorities, by the variables that the clouds' own CLIs read.

use std::io::Write;
use std::sync::Arc;

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use rustls::{ServerConfig, ServerConnection, StreamOwned};

use crate::azure::support::{
    DEPLOYER, DEPLOYER_CLIENT, FakeArm, OWNER, READ_SUBNET, SUBSCRIPTION, Tenant, VNET, can,
};
use crate::support::account::{Account, admin};
use crate::support::fake_aws::Script;
use crate::support::relay::{Relay, Request, response};

/// A proxy that re-signs TLS, as a company's does, and the only way to the cloud behind it.
struct Company {
    proxy: Relay,
    /// Hangs up on whoever comes directly.
    firewall: Relay,
    authority: String,
}

impl Company {
    fn in_front_of(upstream: String) -> Self {
        let mut root = CertificateParams::default();
        root.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        root.distinguished_name
            .push(DnType::CommonName, "Example CA");
        let (root, key) = (
            CertifiedIssuer::self_signed(root, KeyPair::generate().unwrap()).unwrap(),
            KeyPair::generate().unwrap(),
        );
        let leaf = CertificateParams::new(["127.0.0.1".to_owned()])
            .unwrap()
            .signed_by(&key, &root)
            .unwrap();
        let config = ServerConfig::builder_with_provider(
            rustls::crypto::aws_lc_rs::default_provider().into(),
        );
        let config = config
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_no_client_auth();
        let config = Arc::new(
            config
                .with_single_cert(
                    vec![leaf.der().clone()],
                    key.serialize_der().try_into().unwrap(),
                )
                .unwrap(),
        );
        let proxy = Relay::start(move |mut stream| {
            assert!(
                Request::read(&mut stream)?
                    .line
                    .starts_with("CONNECT 127.0.0.1:")
            );
            stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
            let mut tls = StreamOwned::new(ServerConnection::new(config.clone()).unwrap(), stream);
            let answer = Request::read(&mut tls)?.forward(&upstream)?;
            tls.write_all(&response(answer))?;
            tls.flush()
        });
        Self {
            proxy,
            firewall: Relay::start(|_| Ok(())),
            authority: root.pem(),
        }
    }

    fn endpoint(&self) -> String {
        format!("https://{}", self.firewall.address)
    }
}

#[test]
fn aws_takes_https_proxy_no_proxy_and_a_ca_bundle() {
    let aws = Script::new(Account::new().user("deployer", [admin()])).start();
    let company = Company::in_front_of(aws.url());
    let inside = || {
        let sandbox = aws
            .sandbox()
            .env("AWS_ENDPOINT_URL", &company.endpoint())
            .env("HTTPS_PROXY", &company.proxy.url());
        sandbox.write("ca.pem", &company.authority).write(
            "junk.pem",
            "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n",
        );
        sandbox
    };
    let line = "can ec2:DescribeVpcs";
    inside().env("AWS_CA_BUNDLE", "ca.pem").run(line).exits(0);
    inside()
        .write(".aws/config", "[default]\nca_bundle = ca.pem\n")
        .run(line)
        .exits(0);
    inside().env("SSL_CERT_FILE", "ca.pem").run(line).exits(0);
    inside().run(line).refuses(&["AWS_CA_BUNDLE"]);
    inside()
        .env("AWS_CA_BUNDLE", "ca.pem")
        .env("NO_PROXY", "127.0.0.1")
        .run(line)
        .refuses(&["could not be reached"]);
    for bad in ["junk.pem", "missing.pem"] {
        inside()
            .env("AWS_CA_BUNDLE", bad)
            .run(line)
            .refuses(&[bad, "AWS_CA_BUNDLE"]);
    }
}

#[test]
fn azure_takes_https_proxy_no_proxy_and_a_ca_bundle() {
    let arm = FakeArm::serve(&Tenant::new().assign(DEPLOYER, OWNER, SUBSCRIPTION));
    let company = Company::in_front_of(arm.uri());
    let inside = || {
        let sandbox = crate::support::Sandbox::new()
            .env("HTTPS_PROXY", &company.proxy.url())
            .env("AZURE_AUTHORITY_HOST", &company.endpoint());
        sandbox.write("ca.pem", &company.authority);
        sandbox
            .env("AZURE_TENANT_ID", DEPLOYER)
            .env("AZURE_CLIENT_ID", DEPLOYER_CLIENT)
            .env("AZURE_CLIENT_SECRET", "dummy")
    };
    let line = format!(
        "{} --azure-endpoint {}",
        can(READ_SUBNET, VNET),
        company.endpoint()
    );
    inside()
        .env("REQUESTS_CA_BUNDLE", "ca.pem")
        .run(&line)
        .exits(0);
    inside()
        .run(&format!("{line} --timeout 2"))
        .refuses(&["could not sign in"]);
    inside()
        .env("REQUESTS_CA_BUNDLE", "ca.pem")
        .env("NO_PROXY", "127.0.0.1")
        .run(&format!("{line} --timeout 2"))
        .refuses(&["could not sign in"]);
    inside()
        .env("REQUESTS_CA_BUNDLE", "missing.pem")
        .run(&line)
        .refuses(&["missing.pem", "REQUESTS_CA_BUNDLE"]);
}
