//! What a Kustomization deploys beyond the files: what it generates, and what it lists and is not there.

use std::path::{Path, PathBuf};

use super::Renderer;
use crate::discover::aws_auth;
use crate::discover::kustomize::changes::{Reach, Unfollowed};
use crate::discover::kustomize::folders::{path_of, plain_path};
use crate::discover::kustomize::layer::{Layer, is_chart, is_file_of_kustomize};
use crate::input::Node;
use crate::model::reason::Unchecked;

impl Renderer<'_> {
    /// The places of the charts that it inflates. What else it generates is not read.
    pub(super) fn generated(&mut self, layer: &Layer<'_>) -> Vec<usize> {
        let own = &layer.resource.document;
        for entry in layer.settings.all_at("configMapGenerator") {
            if entry.text_at("name") == Some(aws_auth::NAME) {
                let name = format!("configMapGenerator: {}", aws_auth::NAME);
                self.record(own.origin_of(entry), Unchecked::Transformation(name));
            }
        }
        let charts_in = |file: &Path| {
            let places = self.files.get(file).into_iter().flatten().copied();
            Vec::from_iter(places.filter(|at| self.resources.get(*at).is_some_and(is_chart)))
        };
        let mut charts = Vec::new();
        if is_file_of_kustomize(layer.resource) {
            charts = charts_in(&path_of(&own.origin));
        }
        for entry in layer.settings.all_at("generators") {
            let name = entry.text().filter(|it| !it.contains('\n'));
            let file = name.map_or_else(
                || path_of(&own.origin),
                |it| plain_path(&layer.folder.join(it)),
            );
            match name.map(|_| charts_in(&file)) {
                Some(more) if !more.is_empty() => charts.extend(more),
                _ => self.unread.extend([shown(name.unwrap_or_default(), &file)]),
            }
        }
        charts
    }

    /// What is not among the files is deployed all the same.
    pub(super) fn note_missing(&mut self, path: &Path, written: &Node, layer: &Layer<'_>) {
        let text = written.text().unwrap_or_default();
        let next = self.files.range(path.to_owned()..).next();
        if next.is_some_and(|(file, _)| file.starts_with(path)) {
            return;
        }
        if text.starts_with("../") {
            let origin = layer.resource.document.origin_of(written);
            self.record(origin, Unchecked::Outside(text.to_owned()));
        } else {
            self.unread.insert(shown(text, path));
        }
    }

    pub(super) fn missing_components(&self, layer: &Layer<'_>) -> Vec<Unfollowed> {
        let unfollowed = |(path, written): &(PathBuf, &Node)| {
            // One that is outside is unchecked whatever it touches.
            let text = written.text().filter(|it| !it.starts_with("../"))?;
            (self.layers.at(path).is_none() && !layer.may_lack(written)).then(|| Unfollowed {
                origin: layer.resource.document.origin_of(written),
                name: format!("components: {}", shown(text, path)),
                reach: Reach::Any,
            })
        };
        layer.components.iter().filter_map(unfollowed).collect()
    }
}

/// What to call an entry that has this text and leads to this path.
fn shown(text: &str, path: &Path) -> String {
    remote(text).map_or_else(|| path.to_string_lossy().into_owned(), str::to_owned)
}

/// A URL, without the credentials and the query that it may hold.
fn remote(text: &str) -> Option<&str> {
    let is_url =
        text.contains("://") || text.starts_with("git@") || text.starts_with("github.com/");
    let start = text.split('?').next().filter(|_| is_url)?;
    start.rsplit('@').next()?.rsplit("://").next()
}
