//! The Applications that an ApplicationSet of Argo CD's makes.

use crate::input::Node;
use crate::input::placeholder::replaced;

/// One for each element of a list generator, and the template as it is for any other. `None` if it has no template.
pub fn applications(set: &Node) -> Option<Vec<Node>> {
    let template = set.at("spec.template")?;
    let (generators, mut all) = (set.all_at("spec.generators"), Vec::new());
    for list in set.all_at("spec.generators.list") {
        let mut template = template.clone();
        if let Some(own) = list.get("template") {
            template.overlay(own);
        }
        let elements = list.all_at("elements").into_iter();
        all.extend(elements.map(|element| filled(&template, element)));
    }
    if all.is_empty() || generators.iter().any(|it| it.get("list").is_none()) {
        all.push(template.clone());
    }
    Some(all)
}

/// Whether it changes where and how its Applications deploy, by a means that is not followed.
pub fn has_hidden_changes(set: &Node) -> bool {
    let is_telling = |text: &str| {
        ["kustomize", "namespace"]
            .iter()
            .any(|it| text.contains(it))
    };
    let generators = set.all_at("spec.generators").into_iter();
    let others = generators
        .flat_map(Node::entries)
        .filter(|(kind, _)| kind != "list");
    let mut templates = others.filter_map(|(_, generator)| generator.at("template.spec"));
    set.text_at("spec.templatePatch").is_some_and(is_telling)
        || templates.any(|it| is_telling(&it.to_json().to_string()))
}

fn filled(template: &Node, element: &Node) -> Node {
    let value = |placeholder: &str| {
        let name = placeholder.strip_prefix("{{")?.strip_suffix("}}")?;
        element.at(name.trim().trim_start_matches('.'))?.text()
    };
    let mut application = template.clone();
    application.map_texts(&|text| replaced(text, value));
    application
}
