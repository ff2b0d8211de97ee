//! No setting, however odd, may panic: it draws, or it is refused.

use inkcel::{Loader, Moment, Pass, Scene};
use serde_json::Value;

use crate::{shapes, support::*};

/// Every key below `table` that takes numbers, widths, switches or words, with some values to try.
fn keys(definitions: &Value, table: &Value, path: &str, found: &mut Vec<(String, Vec<String>)>) {
    const NUMBERS: [f64; 9] = [0.0, 1e-30, 1e-9, 0.5, 1.0, -1.0, 89.999, 1e9, -1e15];
    for (name, key) in table["properties"].as_object().unwrap() {
        let path = format!("{path}{name}");
        let named = [&key["anyOf"][0], &key["items"]]
            .into_iter()
            .find_map(|it| it["$ref"].as_str()?.rsplit('/').next());
        let definition = &definitions[named.unwrap_or_default()];
        let limits = [&key["minimum"], &key["maximum"]].into_iter().filter_map(Value::as_f64);
        let numbers = NUMBERS.into_iter().chain(limits).map(|number| number.to_string());
        let values: Vec<String> = match (named, key["type"][0].as_str(), key["minItems"].as_u64()) {
            _ if ["model.look", "image.size"].contains(&path.as_str()) => continue,
            _ if definition["properties"].is_object() => {
                keys(definitions, definition, &format!("{path}."), found);
                continue;
            }
            (Some("Length"), ..) => numbers
                .flat_map(|number| ["", "%", "m"].map(|unit| format!("{number}{unit}")))
                .collect(),
            (Some("Color"), ..) => ["black", "transparent", "#ffffff01"].map(String::from).into(),
            (Some(_), ..) => definition["oneOf"]
                .as_array()
                .into_iter()
                .flatten()
                .map(|it| it["const"].to_string())
                .collect(),
            (_, Some("number" | "integer"), _) => numbers.collect(),
            (_, Some("boolean"), _) => vec!["true".into(), "false".into()],
            (_, _, Some(2)) => numbers.map(|number| format!("{number},1")).collect(),
            (_, _, Some(3)) => numbers
                .flat_map(|n| [format!("0,{n},0"), format!("{n},{n},{n}")])
                .collect(),
            _ => continue,
        };
        found.extend((!values.is_empty()).then_some((path, values)));
    }
}

#[test]
fn odd_settings_draw_or_are_refused() {
    let schema = schemars::schema_for!(Scene).to_value();
    let mut all = Vec::new();
    keys(&schema["$defs"], &schema, "", &mut all);
    let mut loader = Loader::default();
    loader.insert(
        "model",
        shapes::white([shapes::cube(0.5), shapes::ball(glam::Vec3::X, 0.5, 8)]),
    );
    let mut random = fastrand::Rng::with_seed(5);
    let mut drawn = 0;
    for _ in 0..1500 {
        let mut scene = scene(
            "model = [{ path = 'model' }]",
            &format!("image.size={},{}", random.u32(1..40), random.u32(1..40)),
        );
        for _ in 0..12 {
            // Half of the changes go to the few keys that place things.
            let (key, values) = if random.bool() {
                random.choice(&all)
            } else {
                random.choice(&all[..45])
            }
            .unwrap();
            let mut changed = scene.clone();
            if changed.set(key, random.choice(values).unwrap()).is_ok()
                && inkcel::scene::Setting::check(&changed).is_ok()
            {
                scene = changed;
            }
        }
        let draw = std::panic::AssertUnwindSafe(|| {
            CPU.render_passes(&loader.stage(&scene)?, Moment::default(), &[Pass::Picture, Pass::Depth])
        });
        drawn += usize::from(
            std::panic::catch_unwind(draw)
                .unwrap_or_else(|_| panic!("{}", scene.to_toml().unwrap()))
                .is_ok(),
        );
    }
    assert!(drawn > 1200, "{drawn}");
}
