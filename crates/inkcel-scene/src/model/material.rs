use std::{
    fmt,
    hash::{Hash, Hasher},
    sync::Arc,
};

use glam::Affine2;

use crate::{Color, Fault, Look};

/// What a model's file says of a surface.
#[derive(Clone, Debug)]
pub struct Material {
    /// Its name, which may be empty.
    pub name: String,
    /// Its colour and opacity, or nothing where the file gives it none.
    pub color: Option<Color>,
    /// Multiplies the colour.
    pub texture: Option<Texture>,
    /// Its alpha multiplies the opacity too. It is for a map that does not lie on the surface as `texture` does.
    pub opacity_texture: Option<Texture>,
    /// What its opacity means.
    pub alpha: Alpha,
    /// Whether its back faces are drawn.
    pub double_sided: bool,
    /// Whether it shows its colour whatever the light.
    pub unlit: bool,
    /// Whether it throws a shadow, in a look that leaves that open.
    pub casts_shadow: bool,
    /// The light that it gives off.
    pub emission: Color,
    /// Multiplies the emission's linear light.
    pub emission_strength: f32,
    /// Multiplies the emission.
    pub emission_texture: Option<Texture>,
    /// A tangent-space normal map, green up.
    pub normal_texture: Option<Texture>,
    /// Scales the normal map's tilt.
    pub normal_scale: f32,
    /// How metallic it is and how rough, each from 0 to 1.
    pub metal_and_roughness: [f32; 2],
    /// Multiplies those by its blue and its green.
    pub metal_and_roughness_texture: Option<Texture>,
    /// The toon shading that its author chose, as changes to the look `none`.
    pub authored: Option<Look>,
}

impl Default for Material {
    fn default() -> Self {
        Self {
            name: String::new(),
            color: None,
            texture: None,
            opacity_texture: None,
            alpha: Alpha::Opaque,
            double_sided: false,
            unlit: false,
            casts_shadow: true,
            emission: Color::BLACK,
            emission_strength: 1.0,
            emission_texture: None,
            normal_texture: None,
            normal_scale: 1.0,
            metal_and_roughness: [0.0, 1.0],
            metal_and_roughness_texture: None,
            authored: None,
        }
    }
}

/// What a material's opacity means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Alpha {
    /// Nothing.
    Opaque,
    /// The surface is cut away where its opacity is below this.
    Mask(f32),
    /// The surface is blended over what lies behind.
    Blend,
}

/// A picture, and how it lies on a surface.
#[derive(Clone, Debug, PartialEq)]
pub struct Texture {
    /// The picture.
    pub image: Image,
    /// How it is read.
    pub sampler: Sampler,
    /// Which of a primitive's two sets of coordinates it follows.
    pub uv_set: usize,
    /// From those coordinates to the picture's.
    pub transform: Affine2,
}

impl From<Image> for Texture {
    fn from(image: Image) -> Self {
        Self {
            image,
            sampler: Sampler::default(),
            uv_set: 0,
            transform: Affine2::IDENTITY,
        }
    }
}

/// How a picture is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sampler {
    /// What lies beyond its edges, across and down.
    pub wrap: [Wrap; 2],
    /// What lies between its texels.
    pub filter: Filter,
    /// Whether smaller copies serve at a distance.
    pub mipmaps: bool,
}

impl Default for Sampler {
    fn default() -> Self {
        Self {
            wrap: [Wrap::Repeat; 2],
            filter: Filter::Linear,
            mipmaps: true,
        }
    }
}

choice! {
    /// What lies beyond a picture's edge.
    Wrap {
        /// The picture again.
        Repeat,
        /// Its last texel.
        Clamp,
        /// Its mirror image.
        Mirror,
    }
}

choice! {
    /// What lies between a picture's texels.
    Filter {
        /// A blend of the four nearest.
        Linear,
        /// The nearest one.
        Nearest,
    }
}

/// A picture that is decoded only when a look needs it. Clones are the same picture, and compare equal.
#[derive(Clone)]
pub struct Image {
    name: Arc<str>,
    decode: Arc<dyn Fn() -> Result<Bitmap, Fault> + Send + Sync>,
    file: Option<ImageFile>,
}

/// The PNG or JPEG file of a picture, which an export can pass on as it is.
#[derive(Clone)]
pub struct ImageFile {
    /// Its bytes.
    pub bytes: Arc<Vec<u8>>,
    /// Whether it is a JPEG, and not a PNG.
    pub is_jpeg: bool,
}

impl Image {
    /// A picture that `decode` produces, or fails to with a reason. Messages call it `name`.
    pub fn new(name: &str, decode: impl Fn() -> Result<Bitmap, Fault> + Send + Sync + 'static) -> Self {
        Self {
            name: name.into(),
            decode: Arc::new(decode),
            file: None,
        }
    }

    /// The same picture, known to be what `file` holds.
    pub fn from_file(self, file: ImageFile) -> Self {
        Self {
            file: Some(file),
            ..self
        }
    }

    /// Its file, if that is a PNG or a JPEG.
    pub fn file(&self) -> Option<&ImageFile> {
        self.file.as_ref()
    }

    /// What messages call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Decodes it. The result is not kept.
    pub fn decode(&self) -> Result<Bitmap, Fault> {
        (self.decode)()
    }

    /// The picture that `change` makes of this one, whenever that is decoded.
    pub fn map(&self, change: impl Fn(Bitmap) -> Bitmap + Send + Sync + 'static) -> Self {
        let source = self.clone();
        Self::new(&self.name, move || source.decode().map(&change))
    }
}

impl From<Bitmap> for Image {
    fn from(bitmap: Bitmap) -> Self {
        Self::new("picture", move || Ok(bitmap.clone()))
    }
}

impl PartialEq for Image {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.decode, &other.decode)
    }
}

impl Eq for Image {}

impl Hash for Image {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.decode).cast::<()>().hash(state);
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "Image({:?})", self.name)
    }
}

/// Rows of pixels, top row first: 8-bit sRGB with straight alpha, unless `P` says otherwise.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Bitmap<P = [u8; 4]> {
    /// Pixels in a row.
    pub width: u32,
    /// Rows.
    pub height: u32,
    /// `width * height` pixels.
    pub pixels: Vec<P>,
}

impl<P: Copy> Bitmap<P> {
    /// The picture whose pixel at column x and row y is `pixel(x, y)`.
    pub fn from_fn(width: u32, height: u32, mut pixel: impl FnMut(u32, u32) -> P) -> Self {
        let pixels = (0..height)
            .flat_map(|y| (0..width).map(move |x| (x, y)))
            .map(|(x, y)| pixel(x, y))
            .collect();
        Self { width, height, pixels }
    }

    /// The pixel at column `x` and row `y`.
    pub fn at(&self, x: u32, y: u32) -> P {
        self.pixels[y as usize * self.width as usize + x as usize]
    }

    /// The picture of the same size in which each pixel is `convert` of this one's.
    pub fn map<Q>(&self, convert: impl FnMut(P) -> Q) -> Bitmap<Q> {
        Bitmap {
            width: self.width,
            height: self.height,
            pixels: self.pixels.iter().copied().map(convert).collect(),
        }
    }
}

impl<P> fmt::Debug for Bitmap<P> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "Bitmap({}x{})", self.width, self.height)
    }
}
