//! Kubernetes `List`s, as `kubectl get -o yaml` prints them → their items.

use crate::input::{Document, Kind, Value};
use crate::model::{Error, Result};

/// The objects that a document stands for: a list's items, else the document itself.
pub fn items(document: Document) -> Result<Vec<Document>> {
    let root = &document.root;
    // `jq .items` prints a bare array.
    if let Value::List(listed) = &root.value
        && listed
            .iter()
            .any(|item| Kind::of(item) == Some(Kind::KubernetesObject))
    {
        let each = listed.iter().map(|node| items(document.part(node)));
        return Ok(each.collect::<Result<Vec<_>>>()?.concat());
    }
    // A kind's name may end in `List` without being one, as ManagedPrefixList does.
    let is_list = root.text_at("kind").is_some_and(|kind| {
        kind == "List"
            || (kind.ends_with("List") && root.entries().iter().any(|(key, _)| key == "items"))
    });
    if !is_list || document.kind() != Some(Kind::KubernetesObject) {
        return Ok(vec![document]);
    }
    let Some(listed) = root.get("items") else {
        return Ok(vec![document]);
    };
    let Value::List(listed) = &listed.value else {
        return Err(Error::new("`items` is not a list")
            .cure("start each item with `- `")
            .at(&document.origin_of(listed)));
    };
    if listed.is_empty() {
        return Ok(vec![document]);
    }
    let mut objects = Vec::new();
    for item in listed.iter().map(|node| document.part(node)) {
        if item.kind() != Some(Kind::KubernetesObject) {
            return Err(Error::new("the list's item lacks `apiVersion` or `kind`")
                .cure("give it both")
                .at(&item.origin));
        }
        objects.extend(items(item)?);
    }
    Ok(objects)
}
