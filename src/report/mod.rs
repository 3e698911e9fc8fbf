//! A report, a grant or the catalog in each format. Renderers are pure, and treat everything they are given as text.

pub mod audit;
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
mod phrases;
mod pretty;
mod repository;
mod sarif;
mod text;
mod view;
pub mod wording;

pub use causes::ANY_ACCOUNT;
pub use pretty::pretty_json;
pub use repository::Repository;
pub use view::ReportView;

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
pub fn render(
    report: &ReportView,
    format: Format,
    verbose: bool,
    repository: &Repository,
) -> String {
    let mut whole = String::new();
    render_in_pieces(report, format, verbose, repository, &mut |piece| {
        whole.push_str(piece)
    });
    whole
}

/// The same, in one piece or many. The formats for programs can run to hundreds of megabytes.
pub fn render_in_pieces(
    report: &ReportView,
    format: Format,
    verbose: bool,
    repository: &Repository,
    take: &mut dyn FnMut(&str),
) {
    match format {
        Format::Text if report.survey.is_some() => take(&text::of_accounts(report, verbose)),
        Format::Text => take(&text::of_identities(report, verbose)),
        Format::Json => pretty::pretty_json_in_pieces(&json::ReportJson::new(report), take),
        Format::Sarif => pretty::pretty_json_in_pieces(&sarif::log(report, repository), take),
        Format::Junit => junit::render_in_pieces(report, take),
        Format::Github => take(&github::render(report, repository)),
        Format::Markdown => take(&markdown::render(report)),
        Format::Html => take(&html::render(report)),
    }
}
