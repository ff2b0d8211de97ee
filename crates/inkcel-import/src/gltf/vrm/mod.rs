//! VRM 0.x, VRM 1.0 and VRM animations: extensions of glTF.

mod animation;
mod constraint;
mod expression;
mod material;
mod profile;
mod spring;

use glam::DQuat;
use inkcel_scene::model::{EyeRange, Eyes, Node, Transform};
use serde_json::Value;

use super::{Reader, schema::Loose};
use crate::error::{Located, Result};

/// The labels of a model's credits, with their keys in VRM 0.x and in 1.0.
const CREDITS: [(&str, &str, &str); 13] = [
    ("title", "title", "name"),
    ("author", "author", "authors"),
    ("copyright", "", "copyrightInformation"),
    ("contact", "contactInformation", "contactInformation"),
    ("licence", "licenseName", "licenseUrl"),
    ("other licence", "otherLicenseUrl", "otherLicenseUrl"),
    ("other permissions", "otherPermissionUrl", ""),
    ("third-party licences", "", "thirdPartyLicenses"),
    ("use as an avatar", "allowedUserName", "avatarPermission"),
    ("commercial use", "commercialUssageName", "commercialUsage"),
    ("credit", "", "creditNotation"),
    ("redistribution", "", "allowRedistribution"),
    ("modification", "", "modification"),
];

impl<'a> Reader<'a> {
    /// The extension of VRM 0.x, unless the file has that of 1.0 too.
    fn vrm0(&self) -> Option<&'a Value> {
        self.document
            .extensions
            .get("VRM")
            .filter(|_| self.document.extensions.get("VRMC_vrm").is_none())
    }

    /// A node for all others to hang on, where the file faces -Z.
    pub fn about_face(&mut self) -> Option<usize> {
        let transform = Transform {
            rotation: DQuat::from_xyzw(0.0, 1.0, 0.0, 0.0),
            ..Transform::default()
        };
        self.vrm0().map(|_| {
            crate::tree::push(
                &mut self.model.nodes,
                Node {
                    transform,
                    ..Node::default()
                },
            )
        })
    }

    pub fn read_vrm(&mut self) -> Result<()> {
        let extensions = &self.document.extensions;
        if let Some(vrm) = self.vrm0() {
            self.credits(&vrm["meta"], true);
            self.model.profile = Some(self.profile_0(vrm));
            self.humanoid_0(&vrm["humanoid"]).at("the humanoid")?;
            self.expressions_0(&vrm["blendShapeMaster"]).at("the blend shapes")?;
            self.springs_0(&vrm["secondaryAnimation"]).at("the spring bones")?;
            let gaze = &vrm["firstPerson"];
            self.model.eyes = Some(eyes(
                gaze,
                gaze["lookAtTypeName"] != "BlendShape",
                ["lookAt", "xRange", "yRange"],
            ));
        } else if let Some(vrm) = extensions.get("VRMC_vrm") {
            self.credits(&vrm["meta"], false);
            self.model.profile = Some(self.profile(vrm));
            self.humanoid(&vrm["humanoid"]).at("the humanoid")?;
            self.expressions(&vrm["expressions"]).at("the expressions")?;
            let gaze = &vrm["lookAt"];
            self.model.eyes = Some(eyes(
                gaze,
                gaze["type"] != "expression",
                ["rangeMap", "inputMaxValue", "outputScale"],
            ));
        } else if let Some(animation) = extensions.get("VRMC_vrm_animation") {
            self.vrm_animation(animation).at("the VRM animation")?;
        }
        if let Some(springs) = extensions.get("VRMC_springBone") {
            self.springs(springs).at("the spring bones")?;
        }
        self.model.t_posed = !self.model.humanoid.is_empty();
        self.constraints()
    }

    /// The node that a value names, if it names any.
    fn named_node(&self, index: &Value) -> Result<Option<usize>> {
        index.index().map(|index| self.node_at(index)).transpose()
    }

    fn humanoid(&mut self, json: &Value) -> Result<()> {
        for (bone, entry) in json["humanBones"].as_object().into_iter().flatten() {
            self.model
                .humanoid
                .extend(self.named_node(&entry["node"])?.map(|node| (bone.clone(), node)));
        }
        Ok(())
    }

    fn humanoid_0(&mut self, json: &Value) -> Result<()> {
        for entry in json["humanBones"].list() {
            let bone = entry["bone"]
                .text()
                .replace("ThumbProximal", "ThumbMetacarpal")
                .replace("ThumbIntermediate", "ThumbProximal");
            self.model
                .humanoid
                .extend(self.named_node(&entry["node"])?.map(|node| (bone, node)));
        }
        Ok(())
    }

    fn credits(&mut self, meta: &Value, old: bool) {
        let mut credits = Vec::new();
        for (label, key_0, key_1) in CREDITS {
            let text = match &meta[if old { key_0 } else { key_1 }] {
                Value::Bool(allowed) => if *allowed { "allowed" } else { "not allowed" }.to_owned(),
                Value::Array(names) => names.iter().map(Loose::text).collect::<Vec<_>>().join(", "),
                other => other.text().to_owned(),
            };
            credits.extend((!text.is_empty()).then_some((label, text)));
        }
        self.model
            .credits
            .retain(|(label, _)| credits.iter().all(|(own, _)| own != label));
        self.model.credits.splice(..0, credits);
    }
}

/// The two versions differ only in their keys: the start of each range's, and those of its input and its output.
fn eyes(json: &Value, bones: bool, [prefix, input, output]: [&str; 3]) -> Eyes {
    let [inner, outer, down, up] = ["HorizontalInner", "HorizontalOuter", "VerticalDown", "VerticalUp"].map(|side| {
        let range = &json[format!("{prefix}{side}")];
        EyeRange {
            input: range[input].number(90.0),
            output: range[output].number(if bones { 10.0 } else { 1.0 }),
        }
    });
    Eyes {
        bones,
        inner,
        outer,
        down,
        up,
    }
}

/// The expressions of VRM 1.0 by name, the standard ones first.
fn named_expressions(json: &Value) -> impl Iterator<Item = (&String, &Value)> {
    ["preset", "custom"]
        .into_iter()
        .filter_map(|group| json[group].as_object())
        .flatten()
}
