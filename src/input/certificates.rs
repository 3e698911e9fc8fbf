//! A bundle of certificate authorities, for a network that re-signs TLS.

use std::path::Path;

use rustls::RootCertStore;
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;

use super::Source;
use crate::model::{Error, Result};

/// The PEM text, checked here because the SDKs panic on one that they cannot use. `setting` is what names the file.
pub fn ca_bundle(path: &str, setting: &str) -> Result<String> {
    let cure = format!("point {setting} at a PEM file of certificates, or unset it");
    let source = Source::read(Path::new(path)).map_err(|error| error.cure(&cure))?;
    let mut roots = RootCertStore::empty();
    let mut certificates = CertificateDer::pem_slice_iter(source.text.as_bytes());
    if !certificates.all(|certificate| certificate.is_ok_and(|it| roots.add(it).is_ok()))
        || roots.is_empty()
    {
        return Err(Error::new("it is not a bundle of certificates")
            .cure(cure)
            .at(&source.origin));
    }
    Ok(source.text)
}
