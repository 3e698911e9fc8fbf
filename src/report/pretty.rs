//! JSON for people and programs alike.

/// For the types of this crate, none of which can fail to serialize.
///
/// What a terminal would act on is escaped, where JSON itself would let it stand.
pub fn pretty_json(value: &impl serde::Serialize) -> String {
    let json = serde_json::to_string_pretty(value).unwrap_or_default() + "\n";
    // Pipelines obey `##vso[` and `##[` anywhere in a line.
    let json = if json.contains("##") {
        json.replace("##", "#\\u0023")
    } else {
        json
    };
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
