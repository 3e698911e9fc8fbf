//! AWS's published data perimeter SCPs, over an administrator.

use std::collections::BTreeSet;

use crate::support::Sandbox;
use crate::support::account::{Account, admin};
use crate::support::shared::{files, shared};

#[test]
#[ignore = "reads ../shared"]
fn what_stays_unknown_turns_on_the_network_on_tags_or_on_whose_resource_it_is() {
    let sandbox = Sandbox::new();
    sandbox.write("account.json", Account::tkg(admin()));
    let may_be_open = [
        "aws:SourceIp",
        "aws:SourceVpc",
        "aws:Vpce",
        "ec2:SourceInstanceARN",
        "aws:TagKeys",
        "aws:ResourceOrgID",
        "ec2:Owner",
    ];
    for scp in files(&shared("reference/real/scps")) {
        let run = sandbox.report(&format!("check tkg-aws --against account.json --principal deployer --region eu-west-1 --context aws:PrincipalOrgID=o-abc123 --scp {}", scp.display()));
        let (findings, mut keys) = (run.findings(), BTreeSet::new());
        let open: Vec<_> = findings
            .iter()
            .filter(|finding| finding["verdict"] == "unknown")
            .collect();
        for finding in &open {
            let own = finding["missing_keys"]
                .as_array()
                .unwrap()
                .iter()
                .map(|key| key.as_str().unwrap());
            keys.extend(own);
            // Only a resource whose ARN names no account can be anyone's.
            assert!(
                !finding["missing_keys"]
                    .to_string()
                    .contains("ResourceOrgID")
                    || !finding["resource"]
                        .as_str()
                        .unwrap()
                        .contains("111122223333"),
                "{finding}"
            );
        }
        println!(
            "{}: {} of {} unknown, for {keys:?}",
            scp.file_name().unwrap().display(),
            open.len(),
            findings.len()
        );
        assert!(
            keys.iter()
                .all(|key| may_be_open.iter().any(|start| key.starts_with(start))),
            "{keys:?}"
        );
    }
}
