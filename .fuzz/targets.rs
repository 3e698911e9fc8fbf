//! Each parser, with what is done next to whatever it accepts. The tests run these on the seeds.

use std::io::{Cursor, Write};

use iamready::aws::access::{Attached, Organization, Principal};
use iamready::aws::arn::{Place, PrincipalName};
use iamready::aws::import::Declared;
use iamready::aws::import::cloudformation::StackTemplate;
use iamready::aws::import::terraform::PlannedAccess;
use iamready::aws::judge::Judge;
use iamready::aws::keys::Circumstances;
use iamready::aws::question::Questions;
use iamready::aws::trust::{EC2, Trust, TrustKeys};
use iamready::azure::import::Importer;
use iamready::azure::template::{Settings, Template, expand};
use iamready::azure::{Id, Scope, rbac};
use iamready::catalog::{self, Catalog};
use iamready::diagnose::{Scan, Scanner, diagnose};
use iamready::discover::deployer::azure::of_template;
use iamready::input::Source;
use iamready::model::MissingContext;
use iamready::model::{ContextValue, Need, Origin};
use iamready::run::{self, CheckSpec, LoadedChecks};
use iamready::terraform::{Plan, SavedPlan};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

/// `Some` if the input got all the way through.
pub type Target = fn(&[u8]) -> Option<()>;

pub const ALL: [(&str, Target); 11] = [
    ("arn", arn),
    ("policy", policy),
    ("condition", condition),
    ("template", template),
    ("arm", arm),
    ("plan", plan),
    ("source", saved_source),
    ("repository", whole_check),
    ("layers", whole_check),
    ("log", log),
    ("diagnosis", diagnosis),
];

fn source(bytes: &[u8]) -> Source {
    Source::new("input", String::from_utf8_lossy(bytes))
}

fn place() -> Place {
    Place::new(
        None,
        Some("eu-west-1".to_owned()),
        Some("111122223333".to_owned()),
    )
}

fn judge(principal: &Principal, resource: &str) {
    let needs = ["s3:GetObject", "ec2:TerminateInstances", "iam:PassRole"]
        .map(|action| Need::asked(action, resource));
    let organization = Organization::NOT_COVERED;
    let circumstances = Circumstances::new(&Default::default(), MissingContext::Unknown, &place())
        .of(principal, &organization, false);
    for question in &Questions::new(needs.into(), &place()).asked {
        Judge::new(principal, &organization).judge(question, &circumstances.keys_for(question));
    }
    if let Some(Ok(trust)) = principal.trust.present().map(Trust::new) {
        trust.admits_service(EC2, &["sts:AssumeRole"], &TrustKeys::default());
    }
}

fn judge_declared(mut declared: Declared) {
    declared.settle();
    let named = declared.names().take(8).filter_map(|name| {
        declared
            .at_address(name)
            .or_else(|| PrincipalName::parse(name).ok())
    });
    named
        .filter_map(|who| declared.principal(&who, None, &|_| None))
        .for_each(|principal| {
            principal
                .present()
                .into_iter()
                .for_each(|principal| judge(principal, "*"))
        });
}

fn arn(bytes: &[u8]) -> Option<()> {
    let text = source(bytes).text;
    let _ = Scope::parse(&text)
        .map(|scope| (scope.parent(), scope.subscription(), scope.resource_group()));
    judge(
        &Principal::holding(
            PrincipalName::parse("role/r").ok()?,
            vec![Attached::allow_all("all")],
        ),
        &text,
    );
    let who = PrincipalName::parse(&text).ok()?;
    // Snapshots store a principal as this text.
    assert!(
        PrincipalName::parse(&who.to_string()).is_ok_and(|again| again.could_be(&who)),
        "{who} does not read back"
    );
    Some(())
}

fn policy(bytes: &[u8]) -> Option<()> {
    let attached = Attached::stored("input", &source(bytes).text);
    attached.document.as_ref().ok()?;
    judge(
        &Principal::holding(
            PrincipalName::parse("arn:aws:iam::111122223333:user/u").ok()?,
            vec![attached],
        ),
        "*",
    );
    Some(())
}

fn condition(bytes: &[u8]) -> Option<()> {
    let condition = rbac::Condition::new(&source(bytes).text);
    let operation = rbac::Operation::parse(
        "Microsoft.Authorization/roleAssignments/write",
        rbac::Plane::Control,
    )
    .ok()?;
    let context = [("@Request[a]".to_owned(), ContextValue::One("1".to_owned()))].into();
    for others_absent in [false, true] {
        condition.truth(&rbac::Request {
            operation: &operation,
            scope: &Scope::root(),
            context: &context,
            others_absent,
        });
    }
    condition.parses().then_some(())
}

/// A CloudFormation template, or a workload file with its `${templates}`.
fn template(bytes: &[u8]) -> Option<()> {
    let documents = source(bytes).documents().ok()?;
    let (document, mut declared, mut workloads) =
        (documents.first()?, Declared::default(), Catalog::default());
    declared.add_template(&StackTemplate::new(document), &Default::default(), &place());
    judge_declared(declared);
    workloads
        .add(document)
        .into_iter()
        .for_each(|name| drop(catalog::lint(&workloads, &name)));
    Some(())
}

/// An ARM template, or one expression, which becomes a resource's name.
fn arm(bytes: &[u8]) -> Option<()> {
    thread_local!(static CATALOG: Catalog = Catalog::default());
    let mut input = source(bytes);
    if input.text.starts_with('[') {
        let resource = serde_json::json!({ "type": "A.B/c", "name": input.text.trim_end() });
        input.text = serde_json::json!({ "resources": [resource] }).to_string();
    }
    let template = Template {
        document: input.documents().ok()?.pop()?,
        parameter_files: Vec::new(),
        variant: None,
    };
    let settings = Settings {
        variables: &Default::default(),
        is_in_public_cloud: true,
        subscription: Id::new("11111111-1111-4111-8111-111111111111"),
    };
    let expansion = expand(&template, &settings).ok()?;
    Importer::default().add_template(&expansion).ok()?;
    CATALOG.with(|catalog| {
        of_template(&expansion, catalog, &Default::default(), true)
            .ok()
            .map(drop)
    })
}

fn plan(bytes: &[u8]) -> Option<()> {
    let (plan, mut declared, mut azure) = (
        Plan::read(&source(bytes)).ok()?,
        Declared::default(),
        Importer::default(),
    );
    declared.add_plan(&plan);
    judge_declared(declared);
    PlannedAccess::new(&plan).ok()?;
    azure
        .add_plan(&plan, None, None)
        .and_then(|()| azure.finish())
        .ok()
        .map(drop)
}

/// The root module of a saved plan.
fn saved_source(bytes: &[u8]) -> Option<()> {
    const JSON: &[u8] = include_bytes!("../fixtures/terraform/source-plan.json");
    const SAVED: &[u8] = include_bytes!("../fixtures/terraform/source-plan.tfplan");
    let mut real = ZipArchive::new(Cursor::new(SAVED)).ok()?;
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    archive.raw_copy_file(real.by_name("tfplan").ok()?).ok()?;
    let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    archive.start_file("tfconfig/m-/main.tf", stored).ok()?;
    archive.write_all(bytes).ok()?;
    let saved = SavedPlan::unpack(archive.finish().ok()?, Origin::file("input")).ok()?;
    let (mut plans, mut declared) = ([Plan::read(&source(JSON)).ok()?], Declared::default());
    saved.attach_to(&mut plans).then_some(())?;
    declared.add_plan(&plans[0]);
    judge_declared(declared);
    Some(())
}

/// A check and an audit, from files. A line `#### PATH` starts each, under `needs/` or `grants/`.
fn whole_check(bytes: &[u8]) -> Option<()> {
    let (folder, text) = (tempfile::tempdir().ok()?, source(bytes).text);
    let mut against = Vec::new();
    for file in text.split("#### ").skip(1) {
        let (name, content) = file.split_once('\n')?;
        let is_plain = |part: &str| part.starts_with(|c: char| c.is_ascii_alphanumeric());
        name.split('/').all(is_plain).then_some(())?;
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent()?).ok()?;
        std::fs::write(&path, content).ok()?;
        if name.starts_with("grants/") {
            against.push(path);
        }
    }
    // With no files to check against, it would call a cloud.
    against.first()?;
    let spec = CheckSpec {
        files: vec![folder.path().join("needs")],
        against,
        ..CheckSpec::default()
    };
    let loaded = LoadedChecks::read(&[], &spec).ok()?;
    let checks = loaded.settle(&indicatif::ProgressBar::hidden()).ok()?;
    checks.first()?.inspection(None).report().ok()?;
    run::audit(&checks).ok().map(drop)
}

fn scan(bytes: &[u8]) -> Option<Scan> {
    let mut scanner = Scanner::new().ok()?;
    scanner.read(bytes, &Origin::file("input")).ok()?;
    Some(scanner.finish())
}

fn log(bytes: &[u8]) -> Option<()> {
    scan(bytes).map(drop)
}

/// Apart from `log`, because matching to the catalog takes a thousand times as long as reading.
fn diagnosis(bytes: &[u8]) -> Option<()> {
    thread_local!(static CATALOG: Catalog = Catalog::default());
    CATALOG
        .with(|catalog| diagnose(scan(bytes)?, catalog).ok())
        .map(drop)
}
