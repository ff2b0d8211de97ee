//! How a scene names a clip.

use serde::{Deserialize, Serialize};

use crate::{Fault, Setting, model::Clip, names};

/// A clip's name, or its number from 0.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected the name of a clip, or its number from 0")]
pub enum ClipName {
    /// Its number.
    Index(u32),
    /// Its name in any letter case, with or without what exporters put before a `|`. Digits may be its number.
    Name(String),
}

impl<S: Into<String>> From<S> for ClipName {
    fn from(name: S) -> Self {
        Self::Name(name.into())
    }
}

impl ClipName {
    /// Its position among `clips`, or a message that lists them.
    pub fn find(&self, clips: &[Clip]) -> Result<usize, Fault> {
        if clips.is_empty() {
            return Err("the model has no clips. Give it one from another file with `motion`".into());
        }
        let all = || clips.iter().map(|clip| clip.name.as_str());
        let index = match self {
            Self::Index(index) => *index as usize,
            Self::Name(name) => {
                let short = || all().map(|name| name.rsplit('|').next().unwrap_or(name));
                let named = names::position(name, all()).or_else(|| names::position(name, short()));
                named.or(name.parse().ok()).ok_or_else(|| {
                    format!(
                        "{}. A number from 0 to {} names one too",
                        names::unknown("clip", name, all()),
                        clips.len() - 1
                    )
                })?
            }
        };
        if index < clips.len() {
            Ok(index)
        } else {
            Err(format!("there is no clip {index}: use 0 to {}", clips.len() - 1).into())
        }
    }
}

impl Setting for ClipName {}

schema!(ClipName, { "type": ["string", "integer"] });
