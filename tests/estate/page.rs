//! The HTML report.

use serde_json::json;

use super::{CREATE_SECRET, folder, id, lacking, ready};
use crate::support::Sandbox;
use crate::support::account::{Account, TKG_ROLES, admin, allow, deny, policy, with};

const MARKUP: &str = "</script><img src=x onerror=alert(1)>'\"";
const CHECK: &str = "check tkg-aws --against accounts --principal deployer --region eu-west-1 --output html=report.html";

/// Markup in a file's name, a policy's name, a Sid, a tag and a reason.
fn hostile() -> Sandbox {
    let refusal = policy([
        with(
            deny("s3:GetObject", "arn:aws:s3:::${aws:PrincipalTag/team}/a"),
            "Sid",
            MARKUP,
        ),
        deny("s3:PutObject", "*"),
    ]);
    let account = Account::new()
        .user("deployer", [admin()])
        .managed("<img src=y>", refusal)
        .attach("deployer", "<img src=y>");
    let sandbox = folder([
        account.set(
            "deployer",
            "Tags",
            json!([{ "Key": "team", "Value": "<img src=z>" }]),
        ),
        ready(),
    ]);
    let needs = json!([{ "reason": MARKUP, "actions": ["s3:GetObject", "s3:PutObject"], "resources": ["arn:aws:s3:::*/a"] }]);
    let workload = json!({ "schema": "iamready.workload/v1", "name": "w", "cloud": "aws", "identities": { "app": { "needs": needs } } });
    sandbox
        .write("w.json", workload)
        .write("accounts/<img src=w>.json", "{");
    sandbox
        .run("check -f w.json --against accounts --principal deployer --output html=report.html")
        .exits(1);
    sandbox
}

#[test]
fn markup_stays_text() {
    let page = hostile().read("report.html");
    assert_eq!(
        (
            page.matches("<img").count(),
            page.matches("</script>").count()
        ),
        (0, 1)
    );
    assert!(
        ["w", "x", "y", "z"]
            .iter()
            .all(|name| page.contains(&format!("img src={name}")))
    );
}

#[test]
fn one_account_has_a_page_too() {
    let line = "check tkg-aws --against account.json --principal deployer --format html";
    Sandbox::new()
        .fixture("demo/account.json")
        .run(line)
        .exits(1)
        .says("✗ 1 denied")
        .says("111122223333")
        .never_says("‹account›:");
}

#[test]
fn it_stays_small_although_every_account_fails_in_its_own_way() {
    let own_way = |number| {
        let own = policy([
            allow("ec2:Describe*", "*"),
            with(deny("ec2:*Tags ssm:*", "*"), "Sid", format!("No{number}")),
        ]);
        TKG_ROLES.iter().fold(
            Account::new().user("deployer", [own.clone()]),
            |account, role| account.role(role, [own.clone()]),
        )
    };
    let sandbox = folder((0..200).map(own_way));
    sandbox.run(CHECK).exits(1);
    assert!(
        sandbox.read("report.html").len() < 3_000_000,
        "{}",
        sandbox.read("report.html").len()
    );
}

mod interop {
    use base64::Engine;

    use super::*;
    use crate::failures::all_but;
    use crate::support::account::arn;
    use crate::support::browser::Browser;

    const ROWS: &str = "document.querySelectorAll('tbody tr:not([hidden])').length";

    fn sample() -> Sandbox {
        let fenced = || {
            let boundary = json!({ "PermissionsBoundaryArn": arn("policy/no-egress") });
            ready()
                .managed("no-egress", policy([all_but("ec2:*NatGateway")]))
                .set(
                    "controllers.tkg.cloud.vmware.com",
                    "PermissionsBoundary",
                    boundary,
                )
        };
        let sandbox = folder((0..40).map(|number| match number % 13 {
            2 | 7 => lacking(CREATE_SECRET),
            5 if number < 20 => fenced(),
            _ => ready(),
        }));
        sandbox
            .write("accounts/staging.json", "{")
            .run(CHECK)
            .exits(1);
        sandbox
    }

    #[track_caller]
    fn assert_quiet(browser: &Browser) {
        for noise in [
            "Runtime.exceptionThrown",
            "Runtime.consoleAPICalled",
            "Log.entryAdded",
            "Page.javascriptDialogOpening",
        ] {
            assert!(
                browser.events(noise).is_empty(),
                "{:?}",
                browser.events(noise)
            );
        }
        assert_eq!(
            browser.events("Network.requestWillBeSent").len(),
            1,
            "only the page itself"
        );
    }

    /// Into `$IAMREADY_SCREENSHOTS`, to look at.
    fn screenshot(browser: &mut Browser, name: &str, width: u32, scheme: &str) {
        browser.call(
            "Emulation.setDeviceMetricsOverride",
            json!({ "width": width, "height": 900, "deviceScaleFactor": 1, "mobile": false }),
        );
        browser.call(
            "Emulation.setEmulatedMedia",
            json!({ "features": [{ "name": "prefers-color-scheme", "value": scheme }] }),
        );
        assert_eq!(
            browser.value("document.documentElement.scrollWidth <= innerWidth"),
            true,
            "{name} scrolls sideways"
        );
        if let Some(folder) = std::env::var_os("IAMREADY_SCREENSHOTS") {
            let image = browser.call("Page.captureScreenshot", json!({}));
            let bytes = base64::prelude::BASE64_STANDARD
                .decode(image["data"].as_str().unwrap())
                .unwrap();
            std::fs::write(
                std::path::Path::new(&folder).join(format!("{name}.png")),
                bytes,
            )
            .unwrap();
        }
    }

    #[test]
    #[ignore = "needs Chromium"]
    fn it_filters_opens_a_cell_and_copies_with_no_error_and_no_request() {
        let sandbox = sample();
        let mut browser = Browser::start(&sandbox);
        browser.open(&sandbox.path("report.html"));
        screenshot(&mut browser, "narrow", 390, "dark");
        screenshot(&mut browser, "wide", 1200, "light");
        assert_eq!(browser.value(ROWS), 41);
        browser.press("/", 191);
        browser.call("Input.insertText", json!({ "text": "natgateway" }));
        assert_eq!(browser.value(ROWS), 2);
        browser.click("[type=reset]");
        browser.value(
            "state.value = 'unknown'; state.dispatchEvent(new Event('input', { bubbles: true }))",
        );
        assert_eq!(browser.value(ROWS), 1);
        browser.click(".reach");
        assert_eq!(browser.value(ROWS), 6);

        browser.value("document.querySelector('tr:not([hidden]) .cell').focus()");
        browser.press("ArrowDown", 40);
        browser.press("Enter", 13);
        screenshot(&mut browser, "narrow-cell", 390, "light");
        screenshot(&mut browser, "wide-cell", 1200, "dark");
        let grant = browser.value("document.querySelector('dialog[open] pre').textContent");
        let grant: serde_json::Value = serde_json::from_str(grant.as_str().unwrap()).unwrap();
        assert!(
            grant["Statement"][0]["Resource"][0]
                .as_str()
                .unwrap()
                .contains(&id(7)),
            "{grant}"
        );
        browser.call(
            "Emulation.setFocusEmulationEnabled",
            json!({ "enabled": true }),
        );
        browser.call(
            "Browser.grantPermissions",
            json!({ "permissions": ["clipboardReadWrite", "clipboardSanitizedWrite"] }),
        );
        browser.click("dialog .copy");
        assert_eq!(
            browser.value("navigator.clipboard.readText().then(JSON.parse)"),
            grant
        );
        browser.press("Escape", 27);
        assert_eq!(browser.value("dialog.open"), false);
        assert_quiet(&browser);
    }

    #[test]
    #[ignore = "needs Chromium"]
    fn markup_is_shown_as_text_with_scripts_and_without() {
        let sandbox = hostile();
        let mut browser = Browser::start(&sandbox);
        browser.open(&sandbox.path("report.html"));
        browser.click(".cell.denied");
        assert!(
            browser
                .value("dialog.innerText")
                .as_str()
                .unwrap()
                .contains(MARKUP)
        );
        assert_eq!(browser.value("document.images.length"), 0);
        assert_quiet(&browser);
        browser.call(
            "Emulation.setScriptExecutionDisabled",
            json!({ "value": true }),
        );
        browser.open(&sandbox.path("report.html"));
        assert!(
            browser
                .value("document.body.innerText")
                .as_str()
                .unwrap()
                .contains(MARKUP)
        );
    }
}
