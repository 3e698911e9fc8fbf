//! A report, a grant or the catalog in each format. Renderers are pure, and treat everything they are given as text.

pub mod catalog;
mod causes;
pub mod diagnosis;
mod gaps;
mod github;
pub mod grant;
mod html;
mod json;
mod junit;
mod markdown;
mod sarif;
mod text;
mod words;

use crate::model::Report;

/// Stands for the id in what reads the same in several accounts.
pub const ANY_ACCOUNT: &str = "‹account›";

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// JUnit XML, for a pipeline's test tab
    Junit,
    /// Annotations for GitHub Actions, and the step summary
    Github,
    /// A request to send to an administrator
    Markdown,
    /// One self-contained page
    Html,
}

/// Text comes with colours, for the writer to strip where they are not wanted.
pub fn render(report: &Report, format: Format, verbose: bool) -> String {
    match format {
        Format::Text if report.survey.is_some() => text::accounts::render(report, verbose),
        Format::Text => text::render(report, verbose),
        Format::Json => json::render(report),
        Format::Sarif => sarif::render(report),
        Format::Junit => junit::render(report),
        Format::Github => github::render(report),
        Format::Markdown => markdown::render(report),
        Format::Html => html::render(report),
    }
}

/// For the types of this crate, none of which can fail to serialize.
///
/// What a terminal would act on is escaped, where JSON itself would let it stand.
pub fn pretty_json(value: &impl serde::Serialize) -> String {
    let json = serde_json::to_string_pretty(value).unwrap_or_default() + "\n";
    let is_live = |c: char| c != '\n' && crate::model::text::is_unprintable(c);
    if !json.contains(is_live) {
        return json;
    }
    json.chars()
        .map(|c| {
            if is_live(c) {
                format!("\\u{:04x}", u32::from(c))
            } else {
                c.to_string()
            }
        })
        .collect()
}
