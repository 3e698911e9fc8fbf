//! Which parameter files go with which ARM template.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::resource::Resource;
use crate::azure::template::Template;
use crate::input::Kind;
use crate::model::{Bystander, Error, InputRecord, InputState, Result, text};

/// One deployment of a template.
pub struct ArmTemplate {
    pub template: Template,
    /// Nobody asked for it by name.
    pub is_found: bool,
}

/// The files that the user names add up, as they do for `az`. Each that is found beside a template is a deployment.
pub fn pair(all: &[Resource], records: &mut [InputRecord]) -> Result<Vec<ArmTemplate>> {
    let is_template = |it: &&Resource| it.format == Some(Kind::ArmTemplate);
    let (templates, files): (Vec<_>, Vec<_>) = all.iter().partition(is_template);
    let mut of_each = vec![Vec::new(); templates.len()];
    let everywhere = Vec::from_iter(templates.iter().copied().enumerate());
    let mut by_folder = HashMap::<_, Vec<_>>::new();
    for &(place, template) in &everywhere {
        by_folder
            .entry(folder_of(template))
            .or_default()
            .push((place, template));
    }
    let mut idle = HashSet::new();
    for file in files {
        let candidates = match file.found_in {
            Some(_) => by_folder
                .get(&folder_of(file))
                .map_or(&[][..], Vec::as_slice),
            None => &everywhere,
        };
        let places = |fits: &dyn Fn(&Resource) -> bool| {
            Vec::from_iter(
                candidates
                    .iter()
                    .filter(|(_, it)| fits(it))
                    .map(|(place, _)| *place),
            )
        };
        let takes = |it: &Resource| Template::lacks(&it.document, &file.document).is_empty();
        let mut own = places(&|it| is_named_after(file, it) && takes(it));
        if own.is_empty() {
            own = places(&takes);
        }
        let origin = &file.document.origin;
        if own.is_empty() && file.found_in.is_none() {
            let lacking = templates
                .iter()
                .map(|it| Template::lacks(&it.document, &file.document));
            let cure = match lacking.min_by_key(Vec::len) {
                Some(names) => format!(
                    "remove {}, or pass its template with -f too",
                    text::some_of(names)
                ),
                None => "pass its template with -f too".to_owned(),
            };
            return Err(
                Error::new("no template here has all of this file's parameters")
                    .cure(cure)
                    .at(origin),
            );
        }
        if own.is_empty() {
            idle.insert(origin);
        }
        for place in own {
            of_each
                .get_mut(place)
                .into_iter()
                .for_each(|it| it.push(file));
        }
    }
    for record in records.iter_mut().filter(|it| idle.contains(&it.origin)) {
        record.state = InputState::Ignored(Bystander::Other);
    }
    let mut deployments = Vec::new();
    for (template, files) in templates.into_iter().zip(of_each) {
        let (named, found): (Vec<&Resource>, Vec<_>) =
            files.into_iter().partition(|it| it.found_in.is_none());
        let has_variants = named.is_empty() && found.len() > 1;
        let sets = if named.is_empty() && !found.is_empty() {
            Vec::from_iter(found.into_iter().map(|only| vec![only]))
        } else {
            vec![named]
        };
        deployments.extend(sets.into_iter().map(|files| ArmTemplate {
            is_found: template.found_in.is_some(),
            template: Template {
                document: template.document.clone(),
                variant:
                    (files.first().filter(|_| has_variants)).map(|it| it.document.origin.clone()),
                parameter_files: files.iter().map(|it| it.document.clone()).collect(),
            },
        }));
    }
    Ok(deployments)
}

fn folder_of(file: &Resource) -> Option<&Path> {
    Path::new(&*file.document.origin.file).parent()
}

/// As `main.parameters.prod.json` is after `main.json`.
fn is_named_after(file: &Resource, template: &Resource) -> bool {
    let stem = template.document.origin.file.trim_end_matches("json");
    stem.ends_with('.') && file.document.origin.file.starts_with(stem)
}
