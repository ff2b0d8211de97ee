//! An avatar's licence, in the terms of VRM 1.0.

use inkcel_scene::{Model, model::Profile};
use serde_json::{Value, json};

const VRM_LICENCE: &str = "https://vrm.dev/licenses/1.0/";

fn meta_of(profile: &Profile) -> Value {
    serde_json::from_str(&profile.meta).unwrap_or_default()
}

/// The words by which the licence of `model` forbids changing it, if it does.
pub fn forbids_changes(model: &Model) -> Option<String> {
    let profile = model.profile.as_ref()?;
    let meta = meta_of(profile);
    let text = |key: &str| meta[key].as_str().unwrap_or_default();
    if !profile.is_version_0 {
        // A file that does not say forbids it.
        return (!text("modification").starts_with("allowModification")).then(|| "modification: prohibited".to_owned());
    }
    // VRoid Hub puts its terms in the address of a page that shows them.
    let is_refused = |key: &str| text(key).split(['?', '&']).any(|term| term == "modification=disallow");
    match text("licenseName") {
        name if name.ends_with("_ND") => Some(name.replace('_', " ")),
        _ => ["otherPermissionUrl", "otherLicenseUrl"]
            .into_iter()
            .any(is_refused)
            .then(|| "modification: disallow".into()),
    }
}

/// What VRM 0.x leaves unsaid is not granted. Its own words stay whole, in `extras`.
fn upgraded(old: &Value, name: &str) -> Value {
    let text = |key: &str| old[key].as_str().filter(|text| !text.is_empty());
    let allows = |key: &str| old[key] == "Allow";
    let licence = text("licenseName").unwrap_or_default();
    let commons = match licence.strip_prefix("CC_") {
        Some(terms) => Some(format!(
            "https://creativecommons.org/licenses/{}/4.0/",
            terms.to_lowercase().replace('_', "-")
        )),
        None => (licence == "CC0").then(|| "https://creativecommons.org/publicdomain/zero/1.0/".to_owned()),
    };
    let mut meta = json!({
        "name": text("title").unwrap_or(name),
        "authors": [text("author").unwrap_or("unknown")],
        "licenseUrl": VRM_LICENCE,
        "avatarPermission": match text("allowedUserName") {
            Some("Everyone") => "everyone",
            Some("ExplicitlyLicensedPerson") => "onlySeparatelyLicensedPerson",
            _ => "onlyAuthor",
        },
        "allowExcessivelyViolentUsage": allows("violentUssageName"),
        "allowExcessivelySexualUsage": allows("sexualUssageName"),
        "commercialUsage": match allows("commercialUssageName") && !licence.contains("_NC") {
            true if commons.is_some() => "corporation",
            true => "personalProfit",
            false => "personalNonProfit",
        },
        "creditNotation": if licence == "CC0" { "unnecessary" } else { "required" },
        "allowRedistribution": commons.is_some(),
        "modification": if commons.is_some() { "allowModificationRedistribution" } else { "prohibited" },
        "extras": { "vrm0": old },
    });
    let other = text("otherLicenseUrl")
        .or(commons.as_deref())
        .or(text("otherPermissionUrl"));
    for (key, value) in [
        ("version", text("version")),
        ("contactInformation", text("contactInformation")),
        ("otherLicenseUrl", other),
    ] {
        value.into_iter().for_each(|value| meta[key] = value.into());
    }
    if let Some(reference) = text("reference") {
        meta["references"] = json!([reference]);
    }
    meta
}

/// The `meta` of `model`, without its thumbnail, and what its user should know of that.
pub fn meta(model: &Model, name: &str) -> (Value, Option<&'static str>) {
    match &model.profile {
        Some(profile) if profile.is_version_0 => (
            upgraded(&meta_of(profile), name),
            Some("the avatar becomes VRM 1.0, with its licence in that version's terms"),
        ),
        Some(profile) => {
            let mut meta = meta_of(profile);
            meta.as_object_mut().map(|meta| meta.remove("thumbnailImage"));
            (meta, None)
        }
        None => {
            let meta = json!({ "name": name, "authors": ["unknown"], "licenseUrl": VRM_LICENCE });
            (
                meta,
                Some("the model states no VRM licence, so the avatar has the strictest, and no author"),
            )
        }
    }
}
