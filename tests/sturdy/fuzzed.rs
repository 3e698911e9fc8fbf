//! The fuzz targets still take their seeds.

#[path = "../../.fuzz/targets.rs"]
mod targets;

use crate::support::repository;
use crate::support::shared::files;

#[test]
fn every_target_gets_through_its_seeds() {
    for (name, target) in targets::ALL {
        let seeds = match name {
            "plan" => repository("fixtures/terraform"),
            "log" | "diagnosis" => repository("fixtures/logs"),
            _ => repository(".fuzz/seeds").join(name),
        };
        for path in files(&seeds)
            .into_iter()
            .filter(|path| name != "plan" || path.extension().is_some_and(|it| it == "json"))
        {
            assert_eq!(
                target(&std::fs::read(&path).unwrap()),
                Some(()),
                "{}",
                path.display()
            );
        }
    }
}
