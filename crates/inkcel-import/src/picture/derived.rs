//! Pictures made from a file's own: opacity as alpha, and heights as normals.

use foldhash::HashMap;
use glam::{Vec2, Vec3};
use inkcel_scene::model::{Alpha, Bitmap, Image, Material, Texture};

/// Where a picture keeps a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Channel {
    Red,
    Green,
    Blue,
    Alpha,
    Brightness,
    /// Its alpha if that varies, and otherwise its brightness.
    AlphaOrBrightness,
}

/// How a map gives opacity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Opacity {
    pub channel: Channel,
    /// The opacity where the channel is 0, and where it is full.
    pub range: [u8; 2],
}

impl Opacity {
    /// White is opaque.
    pub const MASK: Self = Self {
        channel: Channel::AlphaOrBrightness,
        range: [0, 255],
    };
    /// White is clear.
    pub const TRANSPARENCY: Self = Self {
        channel: Channel::AlphaOrBrightness,
        range: [255, 0],
    };

    fn of(self, map: &Bitmap) -> Bitmap<u8> {
        let has_alpha = map.pixels.iter().any(|pixel| pixel[3] < 255);
        // Alpha is opacity in whatever slot the picture is.
        if self.channel == Channel::AlphaOrBrightness && has_alpha {
            return map.map(|pixel| pixel[3]);
        }
        let [low, high] = self.range.map(f32::from);
        map.map(|pixel| (low + (high - low) * f32::from(self.channel.of(pixel)) / 255.0).round() as u8)
    }
}

impl Channel {
    fn of(self, [r, g, b, a]: [u8; 4]) -> u8 {
        match self {
            Self::Red => r,
            Self::Green => g,
            Self::Blue => b,
            Self::Alpha => a,
            Self::Brightness | Self::AlphaOrBrightness => ((u16::from(r) + u16::from(g) + u16::from(b)) / 3) as u8,
        }
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Recipe {
    Masked {
        color: Option<Image>,
        map: Image,
        opacity: Opacity,
    },
    Bump(Image),
    WithoutAlpha(Image),
}

/// What has been made for one model. Materials that ask for the same get one picture.
#[derive(Default)]
pub struct Derived {
    images: HashMap<Recipe, Image>,
    alphas: HashMap<(Image, Opacity), Alpha>,
}

impl Derived {
    /// Makes `map` say where `material` is there. It joins the colour texture if it can, so that the colour under its
    /// clear texels stays out of the mipmaps.
    pub fn apply_opacity(&mut self, material: &mut Material, map: Texture, opacity: Opacity) {
        let lies_alike = |color: &Texture| {
            Texture {
                image: color.image.clone(),
                ..map.clone()
            } == *color
        };
        match material.texture.take() {
            // The same picture in both slots is how exporters say that its alpha counts.
            Some(color) if color.image == map.image && opacity.channel == Channel::AlphaOrBrightness => {
                material.texture = Some(color);
            }
            Some(color) if !lies_alike(&color) => {
                material.texture = Some(self.without_alpha(color));
                material.opacity_texture = Some(self.opacity_alone(map, opacity));
            }
            color => material.texture = Some(self.masked(color.map(|color| color.image), map, opacity)),
        }
    }

    /// White, with the opacity that `map` gives.
    pub fn opacity_alone(&mut self, map: Texture, opacity: Opacity) -> Texture {
        self.masked(None, map, opacity)
    }

    pub fn without_alpha(&mut self, texture: Texture) -> Texture {
        let convert = || texture.image.map(|picture| picture.map(|[r, g, b, _]| [r, g, b, 255]));
        Texture {
            image: self.once(Recipe::WithoutAlpha(texture.image.clone()), convert),
            ..texture
        }
    }

    fn masked(&mut self, color: Option<Image>, map: Texture, opacity: Opacity) -> Texture {
        let recipe = Recipe::Masked {
            color: color.clone(),
            map: map.image.clone(),
            opacity,
        };
        Texture {
            image: self.once(recipe, || masked(color, map.image.clone(), opacity)),
            ..map
        }
    }

    fn once(&mut self, recipe: Recipe, make: impl FnOnce() -> Image) -> Image {
        self.images.entry(recipe).or_insert_with(make).clone()
    }

    /// What `map` means in a format that does not say: it blends if much of it is partly clear, and otherwise cuts out.
    pub fn alpha_for(&mut self, material: &Material, map: &Image, opacity: Opacity) -> Alpha {
        let is_color = material.texture.as_ref().is_some_and(|color| color.image == *map);
        let opacity = if is_color {
            Opacity {
                channel: Channel::Alpha,
                ..Opacity::MASK
            }
        } else {
            opacity
        };
        let judge = || map.decode().map_or(Alpha::Mask(0.5), |map| judge(&opacity.of(&map)));
        *self.alphas.entry((map.clone(), opacity)).or_insert_with(judge)
    }

    /// The normal map for a picture in a bump slot, where exporters put both heights and normals.
    pub fn bump(&mut self, texture: Texture) -> Texture {
        let convert = |bump: Bitmap| {
            if holds_normals(&bump) {
                bump
            } else {
                normals_from_heights(&bump)
            }
        };
        Texture {
            image: self.once(Recipe::Bump(texture.image.clone()), || texture.image.map(convert)),
            ..texture
        }
    }
}

/// The texel of `picture` that lies under texel `x`, `y` of one of `size`.
fn under<P: Copy>(picture: &Bitmap<P>, [width, height]: [u32; 2], x: u32, y: u32) -> P {
    picture.at(x * picture.width / width, y * picture.height / height)
}

/// `color`, or white, with the opacity that `map` gives as its alpha.
fn masked(color: Option<Image>, map: Image, opacity: Opacity) -> Image {
    let name = color.as_ref().unwrap_or(&map).name().to_owned();
    Image::new(&name, move || {
        let alpha = opacity.of(&map.decode()?);
        let Some(color) = color.as_ref().map(Image::decode).transpose()? else {
            return Ok(alpha.map(|alpha| [255, 255, 255, alpha]));
        };
        // The larger of the two sets the size, so that neither a crisp mask nor fine paint is lost.
        let size = if alpha.pixels.len() > color.pixels.len() {
            [alpha.width, alpha.height]
        } else {
            [color.width, color.height]
        };
        Ok(Bitmap::from_fn(size[0], size[1], |x, y| {
            let [r, g, b, _] = under(&color, size, x, y);
            [r, g, b, under(&alpha, size, x, y)]
        }))
    })
}

/// A faint texel among others like it is a veil. One beside a clear or a solid texel is only a soft edge.
fn judge(alpha: &Bitmap<u8>) -> Alpha {
    const FAINT: std::ops::Range<u8> = 16..240;
    let is_veil = |x: u32, y: u32| {
        let around = [
            (x.saturating_sub(2), y),
            (x + 2, y),
            (x, y.saturating_sub(2)),
            (x, y + 2),
            (x, y),
        ];
        around
            .iter()
            .all(|&(x, y)| FAINT.contains(&alpha.at(x.min(alpha.width - 1), y.min(alpha.height - 1))))
    };
    let texels = (0..alpha.height).flat_map(|y| (0..alpha.width).map(move |x| (x, y)));
    let veiled = texels
        .filter(|&(x, y)| FAINT.contains(&alpha.at(x, y)) && is_veil(x, y))
        .count();
    let shown = alpha.pixels.iter().filter(|&&alpha| alpha >= FAINT.start).count();
    if veiled * 10 > shown {
        Alpha::Blend
    } else {
        Alpha::Mask(0.5)
    }
}

/// Normals lean every way about +Z, so their mean is pale blue, or has no blue where only x and y are kept.
fn holds_normals(picture: &Bitmap) -> bool {
    let sample = picture.pixels.iter().step_by(picture.pixels.len() / 4099 + 1);
    let sum: Vec3 = sample
        .clone()
        .map(|&[r, g, b, _]| Vec3::from([r, g, b].map(f32::from)))
        .sum();
    let mean = sum / (255.0 * sample.count() as f32);
    let lean = (mean.truncate() - 0.5).abs().max_element();
    (mean.z > 0.75 && mean.z > mean.truncate().min_element() + 0.2 && lean < 0.4) || (mean.z == 0.0 && lean < 0.1)
}

/// No format says how high white is, so the relief is a shallow one.
fn normals_from_heights(heights: &Bitmap) -> Bitmap {
    /// From black to white, as a share of the picture's width.
    const RELIEF: f32 = 1.0 / 256.0;
    let Bitmap { width, height, .. } = *heights;
    let level = |x: u32, y: u32| f32::from(Channel::Brightness.of(heights.at(x % width, y % height))) / 255.0;
    Bitmap::from_fn(width, height, |x, y| {
        // Rows run down the picture, and a normal's y up.
        let fall = Vec2::new(
            level(x + width - 1, y) - level(x + 1, y),
            level(x, y + 1) - level(x, y + height - 1),
        );
        let normal = (fall * (0.5 * RELIEF * width as f32)).extend(1.0).normalize();
        (normal * 127.5 + 128.0)
            .extend(255.0)
            .to_array()
            .map(|channel| channel as u8)
    })
}
