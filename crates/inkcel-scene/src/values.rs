//! Values of the scene file that can be written in more than one way.

use std::{fmt, path::PathBuf, str::FromStr};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};
use serde_untagged::UntaggedEnumVisitor;

use crate::{
    Color, Fault, Named, Setting,
    model::{Bitmap, Filter, Sampler, Texture, Wrap},
};

/// A width: `"2px"`, `"0.3%"` of the picture's height, `"0.01m"` in world units, or a bare number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Length {
    /// In the unit of the stage: pixels, except for the classic outlines.
    Bare(f64),
    /// In pixels.
    Pixels(f64),
    /// In hundredths of the picture's height.
    Percent(f64),
    /// In world units.
    World(f64),
}

impl Length {
    /// The number, whatever its unit.
    pub fn amount(self) -> f64 {
        let (Self::Bare(amount) | Self::Pixels(amount) | Self::Percent(amount) | Self::World(amount)) = self;
        amount
    }
}

impl FromStr for Length {
    type Err = Fault;

    fn from_str(text: &str) -> Result<Self, Fault> {
        let number = text
            .trim()
            .trim_end_matches(|letter: char| letter.is_alphabetic() || letter == '%');
        match (
            number.trim().parse(),
            text.trim()[number.len()..].to_ascii_lowercase().as_str(),
        ) {
            (Ok(amount), "") => Ok(Self::Bare(amount)),
            (Ok(amount), "px") => Ok(Self::Pixels(amount)),
            (Ok(amount), "%") => Ok(Self::Percent(amount)),
            (Ok(amount), "m") => Ok(Self::World(amount)),
            _ => Err(format!(
                "{text:?} is not a width: write \"2px\", \"0.3%\" (of the picture's height) or \"0.01m\" (world units)"
            )
            .into()),
        }
    }
}

impl fmt::Display for Length {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let unit = match self {
            Self::Bare(_) => "",
            Self::Pixels(_) => "px",
            Self::Percent(_) => "%",
            Self::World(_) => "m",
        };
        write!(out, "{}{unit}", self.amount())
    }
}

impl Serialize for Length {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Bare(amount) => out.serialize_f64(*amount),
            _ => out.collect_str(self),
        }
    }
}

impl<'de> Deserialize<'de> for Length {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        UntaggedEnumVisitor::new()
            .expecting("a width, such as \"2px\"")
            .f64(|amount| Ok(Self::Bare(amount)))
            .i64(|amount| Ok(Self::Bare(amount as f64)))
            .string(|text| text.parse().map_err(de::Error::custom))
            .deserialize(input)
    }
}

impl Setting for Length {
    fn check(&self) -> Result<(), Fault> {
        if self.amount() < 0.0 {
            return Err(Fault::new(format!("a width cannot be negative, as {self} is")));
        }
        self.amount().check()
    }
}

schema!(Length, { "type": ["number", "string"], "format": "length" });

/// A picture that a look reads: a path, or a table `{ path, wrap, filter }`.
#[derive(Clone, Debug, PartialEq)]
pub enum Map {
    /// A file.
    File(PathBuf, Sampler),
    /// A picture that came with a model.
    Loaded(Texture),
}

impl<P: Into<PathBuf>> From<P> for Map {
    fn from(path: P) -> Self {
        Self::File(path.into(), Sampler::default())
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct MapTable {
    path: PathBuf,
    wrap: Option<Wrap>,
    filter: Option<Filter>,
}

impl From<MapTable> for Map {
    fn from(MapTable { path, wrap, filter }: MapTable) -> Self {
        let wrap = wrap.unwrap_or(Wrap::Repeat);
        let filter = filter.unwrap_or(Filter::Linear);
        Self::File(
            path,
            Sampler {
                wrap: [wrap; 2],
                filter,
                mipmaps: true,
            },
        )
    }
}

impl Serialize for Map {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::File(path, sampler) if *sampler == Sampler::default() => path.serialize(out),
            Self::File(path, sampler) => MapTable {
                path: path.clone(),
                wrap: Some(sampler.wrap[0]),
                filter: Some(sampler.filter),
            }
            .serialize(out),
            Self::Loaded(_) => Err(ser::Error::custom("a picture inside a model has no path to write")),
        }
    }
}

impl<'de> Deserialize<'de> for Map {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        UntaggedEnumVisitor::new()
            .expecting("the path of a picture")
            .string(|path| Ok(path.into()))
            .map(|table| table.deserialize::<MapTable>().map(Self::from))
            .deserialize(input)
    }
}

impl Setting for Map {
    fn visit(&mut self, visitor: &mut dyn FnMut(Named)) {
        visitor(match self {
            Self::File(path, _) => Named::Path(path),
            Self::Loaded(_) => Named::Embedded(self),
        });
    }
}

schema!(Map, { "type": ["string", "object"], "format": "picture" });

/// A gradient from dark (left) to light: a picture, or stops such as `[[0.5, "#446"], [0.5, "#fff"]]`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Ramp {
    /// A picture, read along its diagonal from the top left.
    Picture(Map),
    /// Positions from 0 to 1 in rising order, each with its colour. Two stops at one position make a hard step.
    Stops(Vec<(f64, Color)>),
}

impl Ramp {
    /// The colour of `stops` at `position`, blended as encoded values like a gradient in a paint program.
    pub fn color_at(stops: &[(f64, Color)], position: f64) -> Color {
        let (before, after) = stops.split_at(stops.partition_point(|(at, _)| *at <= position));
        match (before.last(), after.first()) {
            (Some((from, low)), Some((to, high))) => Color(
                glam::Vec4::from(low.0)
                    .lerp(high.0.into(), ((position - from) / (to - from)) as f32)
                    .into(),
            ),
            (before, after) => before.or(after).map_or(Color::WHITE, |(_, color)| *color),
        }
    }

    /// `stops` as a texture.
    pub fn picture(stops: &[(f64, Color)], [width, height]: [u32; 2]) -> Bitmap {
        Bitmap::from_fn(width, height, |x, _| {
            Self::color_at(stops, (f64::from(x) + 0.5) / f64::from(width)).to_bytes()
        })
    }
}

impl<'de> Deserialize<'de> for Ramp {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        UntaggedEnumVisitor::new()
            .expecting("the path of a picture, or stops such as [[0.5, \"#446\"], [0.5, \"#fff\"]]")
            .string(|path| Ok(Self::Picture(path.into())))
            .map(|table| table.deserialize::<MapTable>().map(|table| Self::Picture(table.into())))
            .seq(|stops| stops.deserialize().map(Self::Stops))
            .deserialize(input)
    }
}

impl Setting for Ramp {
    fn check(&self) -> Result<(), Fault> {
        let Self::Stops(stops) = self else { return Ok(()) };
        let in_range = stops.iter().all(|(position, _)| (0.0..=1.0).contains(position));
        if stops.is_empty() || !in_range || !stops.is_sorted_by_key(|(position, _)| position) {
            return Err(Fault::new(
                "a ramp needs at least one stop, at positions from 0 to 1 in rising order",
            ));
        }
        Ok(())
    }

    fn visit(&mut self, visitor: &mut dyn FnMut(Named)) {
        if let Self::Picture(map) = self {
            map.visit(visitor);
        }
    }
}

schema!(Ramp, { "type": ["string", "object", "array"], "format": "ramp" });
