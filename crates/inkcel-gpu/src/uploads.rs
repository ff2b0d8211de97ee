//! The large arrays of a frame on the device. Each is uploaded when its version changes, and not otherwise.

use std::sync::{Arc, PoisonError};

use bytemuck::Pod;
use inkcel_frame::{Frame, Texels, Version, Vertices};
use wgpu::{Buffer, BufferUsages};

use crate::{Gpu, GpuError, Result};

/// What all canvases of a device share.
#[derive(Clone)]
pub struct Uploads {
    geometry: Version,
    pub triangles: Buffer,
    pub vertices: VertexBuffers,
    pub clusters: (Version, Buffer),
    pub texels: TexelTexture,
}

#[derive(Clone)]
pub struct VertexBuffers {
    version: Version,
    pub list: Buffer,
    pub extras: Buffer,
}

/// The texels, wrapped into the rows of a texture, which may be far larger than a storage buffer.
#[derive(Clone)]
pub struct TexelTexture {
    versions: [Version; 2],
    pub view: wgpu::TextureView,
    pub shift: u32,
}

/// A canvas's own vertices, for a frame whose pose bends some.
pub struct DeformedVertices {
    geometry: Version,
    counts: [usize; 2],
    buffers: VertexBuffers,
}

impl Gpu {
    pub(crate) fn buffer(&self, what: &str, bytes: u64, usage: BufferUsages) -> Result<Buffer> {
        if bytes > self.most_bytes() {
            let [needed, offered] = [bytes, self.most_bytes()].map(|bytes| bytes.div_ceil(1 << 20));
            return Err(GpuError::TooLarge(format!(
                "its {what} need {needed} MiB, and a buffer holds {offered}"
            )));
        }
        // A binding cannot be empty, nor smaller than one element.
        let size = bytes.max(256);
        Ok(self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(what),
            size,
            usage,
            mapped_at_creation: false,
        }))
    }

    fn upload<T: Pod>(&self, what: &str, items: &[T]) -> Result<Buffer> {
        let buffer = self.buffer(
            what,
            size_of_val(items) as u64,
            BufferUsages::STORAGE | BufferUsages::COPY_DST,
        )?;
        self.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(items));
        Ok(buffer)
    }

    fn upload_vertices(&self, vertices: &Vertices) -> Result<VertexBuffers> {
        let list = self.upload("vertices", &vertices.list)?;
        let extras = self.upload("vertices", &vertices.extras)?;
        Ok(VertexBuffers {
            version: vertices.version,
            list,
            extras,
        })
    }

    fn upload_texels(&self, texels: &Texels) -> Result<TexelTexture> {
        let most = self.limits.max_texture_dimension_2d;
        let shift = (texels.words.len() as u32)
            .div_ceil(most)
            .next_power_of_two()
            .ilog2()
            .max(10)
            .min(most.ilog2());
        let width = 1 << shift;
        let rows = (texels.words.len() as u32).div_ceil(1 << shift).max(1);
        if rows > most {
            return Err(GpuError::TooLarge(format!(
                "its textures have more than {most}x{width} texels in all"
            )));
        }
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some("texels"),
            size: wgpu::Extent3d {
                width,
                height: rows,
                depth_or_array_layers: 1,
            },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::R32Uint,
            usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
            view_formats: &[],
        });
        let (whole_rows, rest) = texels.words.split_at(texels.words.len() >> shift << shift);
        for (words, y) in [(whole_rows, 0), (rest, rows - 1)]
            .into_iter()
            .filter(|(words, _)| !words.is_empty())
        {
            let count = words.len() as u32;
            self.queue.write_texture(
                wgpu::TexelCopyTextureInfo {
                    origin: wgpu::Origin3d { x: 0, y, z: 0 },
                    ..texture.as_image_copy()
                },
                bytemuck::cast_slice(words),
                wgpu::TexelCopyBufferLayout {
                    bytes_per_row: Some(4 * width),
                    ..Default::default()
                },
                wgpu::Extent3d {
                    width: count.min(width),
                    height: count.div_ceil(width),
                    depth_or_array_layers: 1,
                },
            );
        }
        Ok(TexelTexture {
            versions: texels.versions,
            view: texture.create_view(&Default::default()),
            shift,
        })
    }

    /// The arrays of `frame`. `deformed` keeps the vertices that only the calling canvas uses.
    pub(crate) fn uploads(&self, frame: &Frame, deformed: &mut Option<DeformedVertices>) -> Result<Uploads> {
        let mut shared = self.uploads.lock().unwrap_or_else(PoisonError::into_inner);
        let old = shared.take();
        let fixed = &frame.geometry.vertices;
        let (triangles, vertices) = match &old {
            Some(old) if old.geometry == fixed.version => (old.triangles.clone(), old.vertices.clone()),
            _ => (
                self.upload("triangles", &frame.geometry.triangles)?,
                self.upload_vertices(fixed)?,
            ),
        };
        let clusters = match &old {
            Some(old) if old.clusters.0 == frame.clusters.version => old.clusters.clone(),
            _ => (frame.clusters.version, self.upload("clusters", &frame.clusters.list)?),
        };
        let texels = match old {
            Some(old) if old.texels.versions == frame.texels.versions => old.texels,
            _ => self.upload_texels(&frame.texels)?,
        };
        let uploads = shared
            .insert(Uploads {
                geometry: fixed.version,
                triangles,
                vertices,
                clusters,
                texels,
            })
            .clone();
        drop(shared);
        if Arc::ptr_eq(&frame.vertices, fixed) {
            return Ok(uploads);
        }
        Ok(Uploads {
            vertices: self.upload_deformed(&frame.vertices, fixed, deformed)?,
            ..uploads
        })
    }

    /// From one pose to the next, only the vertices after the `fixed` ones are sent.
    fn upload_deformed(
        &self,
        vertices: &Vertices,
        fixed: &Vertices,
        deformed: &mut Option<DeformedVertices>,
    ) -> Result<VertexBuffers> {
        let counts = [vertices.list.len(), vertices.extras.len()];
        let buffers = match deformed
            .take()
            .filter(|old| old.geometry == fixed.version && old.counts == counts)
        {
            Some(DeformedVertices { buffers, .. }) if buffers.version == vertices.version => buffers,
            Some(DeformedVertices { buffers, .. }) => {
                let list = &vertices.list[fixed.list.len()..];
                let extras = &vertices.extras[fixed.extras.len()..];
                self.queue.write_buffer(
                    &buffers.list,
                    size_of_val(&fixed.list[..]) as u64,
                    bytemuck::cast_slice(list),
                );
                self.queue.write_buffer(
                    &buffers.extras,
                    size_of_val(&fixed.extras[..]) as u64,
                    bytemuck::cast_slice(extras),
                );
                VertexBuffers {
                    version: vertices.version,
                    ..buffers
                }
            }
            None => self.upload_vertices(vertices)?,
        };
        *deformed = Some(DeformedVertices {
            geometry: fixed.version,
            counts,
            buffers: buffers.clone(),
        });
        Ok(buffers)
    }
}
