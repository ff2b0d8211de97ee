use std::collections::BTreeMap;

/// The node of each bone of a person, by the bone's name in VRM 1.0: `hips`, `head`, `leftUpperArm` and so on.
pub type Humanoid = BTreeMap<String, usize>;
