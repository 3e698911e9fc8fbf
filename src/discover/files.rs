//! The paths of `-f` → the files that are worth parsing, and a state for every other.
//!
//! A file that the user names has to be readable. One that is found in a folder never stops the run.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::aws::table::TERRAFORM;
use crate::catalog::{Catalog, CloudObjects};
use crate::input::{Exclusion, FolderEntry, Kind, Source, entries_below, map_files};
use crate::model::reason::Unchecked;
use crate::model::{Bystander, Error, InputRecord, InputState, Origin, Result};
use crate::terraform::{Plan, SavedPlan};

const DATA: [&str; 4] = ["yaml", "yml", "json", "jsonc"];
const TEMPLATES: [&str; 7] = ["tmpl", "tpl", "tftpl", "gotmpl", "template", "j2", "jinja"];
/// Nothing deploys a file whose name ends in one of these.
const SPARE: [&str; 9] = [
    "bak", "orig", "old", "example", "sample", "disabled", "md", "swp", "snap",
];

/// What the paths name or hold.
#[derive(Default)]
pub struct Files {
    /// Each with the place among the paths of the folder that it was found in, unless it was named.
    pub sources: Vec<(Source, Option<usize>)>,
    pub plans: Vec<Plan>,
    /// Their JSON may also come by `--against`, so they have no record yet.
    pub saved_plans: Vec<SavedPlan>,
    /// The first plan, if none was named.
    pub found_plan: Option<Origin>,
    /// Every file that is not among `sources`.
    pub records: Vec<InputRecord>,
    /// The globs that left something out.
    pub used_exclusions: BTreeSet<String>,
}

/// Tells whether a file that cannot be read matters.
#[derive(Clone, Copy)]
pub struct Signs<'a> {
    pub objects: &'a CloudObjects,
    pub catalog: &'a Catalog,
}

impl Signs<'_> {
    /// The state of a found file that has this text and gave this error.
    pub fn of_broken(self, error: Error, text: &str, origin: &Origin) -> InputRecord {
        if self.objects.has_sign(text) || self.catalog.is_mapped_by_user(text) {
            InputRecord::unreadable(error, origin)
        } else {
            InputRecord {
                origin: origin.clone(),
                state: InputState::Ignored(Bystander::Other),
            }
        }
    }
}

impl Files {
    pub fn read(paths: &[PathBuf], exclusions: &[Exclusion], signs: Signs<'_>) -> Result<Self> {
        let mut files = Self::default();
        let mut names_a_plan = false;
        for (place, path) in paths.iter().enumerate() {
            if path.is_dir() {
                files.add_folder(path, place, exclusions, signs)?;
                continue;
            }
            if SavedPlan::is_at(path) {
                files.saved_plans.push(SavedPlan::read(path, false)?);
                continue;
            }
            let source = Source::read(path)?;
            if Kind::of_large_json(&source) == Some(Kind::Terraform) {
                TERRAFORM.prefetch(likely_types(&source.text));
                files.add_plan(Plan::read(&source)?);
                names_a_plan = true;
            } else {
                files.sources.push((source, None));
            }
        }
        for saved in &files.saved_plans {
            saved.attach_to(&mut files.plans);
        }
        if !names_a_plan {
            files.found_plan = files.plans.first().map(|plan| plan.origin.clone());
        }
        Ok(files)
    }

    fn add_folder(
        &mut self,
        folder: &Path,
        place: usize,
        exclusions: &[Exclusion],
        signs: Signs<'_>,
    ) -> Result<()> {
        let entries = entries_below(folder, exclusions)?;
        if entries.is_empty() {
            return Err(Error::new("the folder holds no YAML or JSON file")
                .cure("check the path")
                .at(&origin_of(folder)));
        }
        let objects = signs.objects;
        let contents = map_files(&entries, |entry| match entry {
            FolderEntry::File(path) => Some(Content::of(path, objects)),
            FolderEntry::Skipped(..) | FolderEntry::Unreadable(_) => None,
        });
        for (entry, content) in entries.into_iter().zip(contents) {
            match entry {
                FolderEntry::File(path) => {
                    if let Some(content) = content {
                        self.add_found(&path, content, place, signs);
                    }
                }
                FolderEntry::Unreadable(error) => self
                    .records
                    .push(InputRecord::unreadable(error, &origin_of(folder))),
                FolderEntry::Skipped(path, why) => {
                    let used = exclusions
                        .iter()
                        .filter(|exclusion| exclusion.matches(&path, folder));
                    self.used_exclusions
                        .extend(used.map(|exclusion| exclusion.glob.clone()));
                    self.records.push(InputRecord {
                        origin: origin_of(&path),
                        state: InputState::Ignored(why),
                    });
                }
            }
        }
        Ok(())
    }

    fn add_found(&mut self, path: &Path, content: Content, place: usize, signs: Signs<'_>) {
        let origin = origin_of(path);
        match content {
            Content::SavedPlan => match SavedPlan::read(path, true) {
                Ok(saved) => self.saved_plans.push(saved),
                Err(error) => self.records.push(InputRecord::unreadable(error, &origin)),
            },
            Content::Other(state) => self.records.push(InputRecord { origin, state }),
            Content::Data(source) if Kind::of_large_json(&source) == Some(Kind::Terraform) => {
                match Plan::read(&source) {
                    Ok(plan) => self.add_plan(plan),
                    Err(error) => self
                        .records
                        .push(signs.of_broken(error, &source.text, &origin)),
                }
            }
            Content::Data(source) => self.sources.push((source, Some(place))),
            Content::Broken(error) => self.records.push(match Source::glimpse(path) {
                Ok(text) => signs.of_broken(error, &text, &origin),
                Err(_) => InputRecord::unreadable(error, &origin),
            }),
        }
    }

    fn add_plan(&mut self, plan: Plan) {
        if !self
            .plans
            .iter()
            .any(|known| known.origin.path() == plan.origin.path())
        {
            self.records.push(InputRecord {
                origin: plan.origin.clone(),
                state: InputState::Checked,
            });
            self.plans.push(plan);
        }
    }
}

/// The AWS types near the start of a plan that is not parsed yet. A wrong or a missing one costs only time.
fn likely_types(plan: &str) -> BTreeSet<String> {
    const MOST_LOOKED_AT: usize = 1_000;
    let starts = memchr::memmem::find_iter(plan.as_bytes(), "\"aws_").take(MOST_LOOKED_AT);
    let names = starts.filter_map(|quote| plan.get(quote + 1..)?.split(['"', '.']).next());
    names.map(str::to_owned).collect()
}

/// What a file that is found in a folder turns out to be.
enum Content {
    SavedPlan,
    Data(Source),
    Broken(Error),
    Other(InputState),
}

impl Content {
    fn of(path: &Path, objects: &CloudObjects) -> Self {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let name = name.to_lowercase();
        let endings: Vec<&str> = name.split('.').skip(1).collect();
        let last = endings.last().copied().unwrap_or_default();
        let is_spare = SPARE.contains(&last);
        let is_data = endings.iter().any(|ending| DATA.contains(ending))
            || TEMPLATES.contains(&last)
            || name == "kustomization";
        if is_data && !is_spare && !endings.ends_with(&["tf", "json"]) {
            return match Source::read(path) {
                Ok(source) => Self::Data(source),
                Err(_) if SavedPlan::is_file(path) => Self::SavedPlan,
                Err(error) => Self::Broken(error),
            };
        }
        if !is_spare && SavedPlan::is_file(path) {
            return Self::SavedPlan;
        }
        Self::Other(of_other_file(path, &endings, objects))
    }
}

/// Other languages make cloud resources too. A source that cannot be opened is taken to.
fn of_other_file(path: &Path, endings: &[&str], objects: &CloudObjects) -> InputState {
    let holds =
        |test: &dyn Fn(&str) -> bool| Source::glimpse(path).map_or(true, |text| test(&text));
    let has_line = |starts: &[&str]| {
        holds(&|text| {
            text.lines().any(|line| {
                starts
                    .iter()
                    .any(|start| line.trim_start().starts_with(start))
            })
        })
    };
    InputState::Unchecked(match endings {
        [.., "tf" | "tofu"] => match Source::glimpse(path).map(|text| cloud_blocks(&text)) {
            Ok(blocks) if blocks.is_empty() => return InputState::Ignored(Bystander::Other),
            blocks => Unchecked::TerraformSource(blocks.unwrap_or_default()),
        },
        [.., "tf", "json"] => Unchecked::TerraformSource(Vec::new()),
        ["hcl"] if path.ends_with("terragrunt.hcl") => Unchecked::TerraformSource(Vec::new()),
        [.., "bicep"] if has_line(&["resource ", "module "]) => Unchecked::Bicep,
        [.., "jsonnet" | "libsonnet" | "cue"] if holds(&|text| objects.has_sign(text)) => {
            Unchecked::Template
        }
        _ => return InputState::Ignored(Bystander::Other),
    })
}

/// The modules of a Terraform file, and its resources on AWS and Azure.
fn cloud_blocks(source: &str) -> Vec<String> {
    let block = |line: &str| match line
        .split('"')
        .map(str::trim)
        .collect::<Vec<_>>()
        .as_slice()
    {
        ["module", name, ..] => Some(format!("module.{name}")),
        ["resource", kind, "", name, ..] if kind.starts_with("aws") || kind.starts_with("az") => {
            Some(format!("{kind}.{name}"))
        }
        _ => None,
    };
    source.lines().filter_map(block).collect()
}

fn origin_of(path: &Path) -> Origin {
    Origin::file(path.to_string_lossy())
}
