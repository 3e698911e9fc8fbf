//! `iamready catalog`.

use std::path::PathBuf;

use super::exit::Exit;
use super::output;
use crate::catalog::{self, Catalog};
use crate::input::{Kind, Source};
use crate::model::{Result, text};
use crate::report::{self, catalog::Format};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
    /// A folder of more workload files; the same name replaces a built-in one
    #[arg(long = "catalog", value_name = "DIR", global = true)]
    catalogs: Vec<PathBuf>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// List the workloads
    List {
        #[arg(long, default_value = "text")]
        format: Format,
    },
    /// Show every action of every identity and feature, with its reason
    Show {
        /// NAME or NAME@VERSION
        workload: String,
        #[arg(long, default_value = "text")]
        format: Format,
    },
    /// Show what one version of a workload needs that another does not
    Diff {
        /// NAME@VERSION that runs now
        old: String,
        /// NAME or NAME@VERSION to upgrade to
        new: String,
        #[arg(long, default_value = "text")]
        format: Format,
    },
    /// Print the JSON Schema of workload files, for editors
    Schema {
        /// That of iamready.yaml instead
        #[arg(long)]
        project: bool,
    },
    /// Find mistakes in workloads; exits 1 if there are any
    Lint {
        /// Workload names, files or folders [default: the whole catalog]
        #[arg(value_name = "WORKLOAD|PATH")]
        targets: Vec<String>,
    },
}

pub fn run(args: Args) -> Result<Exit> {
    let catalog = Catalog::open(&args.catalogs)?;
    let page = match args.command {
        Command::List { format } => {
            let workloads = catalog
                .workload_names()
                .into_iter()
                .map(|name| catalog.workload(name));
            report::catalog::list(&workloads.collect::<Result<Vec<_>>>()?, format)
        }
        Command::Show { workload, format } => {
            report::catalog::show(&catalog.workload(&workload)?, format)
        }
        Command::Diff { old, new, format } => report::catalog::diff(
            &catalog::diff(&catalog.workload(&old)?, &catalog.workload(&new)?)?,
            format,
        ),
        Command::Schema { project: false } => report::pretty_json(&catalog::json_schema()),
        Command::Schema { project: true } => report::pretty_json(&super::project::json_schema()),
        Command::Lint { targets } => return lint(catalog, &targets),
    };
    output::print(&page).map(|()| Exit::Ready)
}

fn lint(mut catalog: Catalog, targets: &[String]) -> Result<Exit> {
    let (mut names, mut with_types) = (Vec::new(), Vec::new());
    for target in targets {
        let path = PathBuf::from(target);
        if catalog.workload_names().contains(target.as_str()) || !path.exists() {
            names.push(catalog.workload(target)?.name);
            continue;
        }
        for document in Source::read_all(&path)?
            .iter()
            .map(Source::documents)
            .collect::<Result<Vec<_>>>()?
            .concat()
        {
            let name = catalog.add(&document)?;
            if document.root.get("types").is_some() {
                with_types.push(name.clone());
            }
            if document.kind() != Some(Kind::NeedSet) {
                names.push(name);
            }
        }
    }
    if names.is_empty() && with_types.is_empty() {
        with_types.extend(catalog.type_file_names().into_iter().map(str::to_owned));
        names = catalog
            .workload_names()
            .into_iter()
            .map(str::to_owned)
            .collect();
    }
    let mistakes: indexmap::IndexSet<String> = names
        .iter()
        .flat_map(|name| catalog::lint(&catalog, name))
        .chain(
            with_types
                .iter()
                .flat_map(|name| catalog::lint_types(&catalog, name)),
        )
        .map(|mistake| output::describe(&mistake))
        .collect();
    let lines = text::join(&mistakes, "");
    output::print(&format!(
        "{lines}{} in {}\n",
        text::count(mistakes.len(), "mistake"),
        text::count(names.len(), "workload")
    ))?;
    Ok(if mistakes.is_empty() {
        Exit::Ready
    } else {
        Exit::Denied
    })
}
