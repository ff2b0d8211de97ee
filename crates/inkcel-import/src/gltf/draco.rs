//! `KHR_draco_mesh_compression`.

use draco_core::{DataType, DecoderBuffer, Mesh, MeshDecoder, PointIndex, decode_limits::DecodeLimits};

use super::accessor::{Component, Elements};
use crate::{
    error::{Result, contained},
    limits::{Budget, TRIANGLES},
};

/// A decoded primitive.
pub struct Draco(Mesh);

impl Draco {
    pub fn decode(bytes: &[u8], budget: &Budget) -> Result<Self> {
        /// The decoder's own tables take about this many bytes for each face.
        const WORKING_BYTES: usize = 64;
        let most = (budget.remaining() / WORKING_BYTES).min(TRIANGLES.max) as u64;
        let mut limits = DecodeLimits::default();
        limits.max_faces = most;
        limits.max_points = 3 * most;
        limits.max_decoded_bytes = budget.remaining() as u64;
        let mesh = contained(|| {
            let mut mesh = Mesh::new();
            let decoded = MeshDecoder::new().decode(&mut DecoderBuffer::new(bytes).with_limits(limits), &mut mesh);
            decoded
                .map(|()| mesh)
                .map_err(|error| error!(Damaged, "its Draco data cannot be decoded: {error}"))
        })?;
        budget.spend::<[u32; 3]>(mesh.num_faces())?;
        Ok(Self(mesh))
    }

    pub fn indices(&self) -> Vec<u32> {
        self.0.faces().iter().flatten().map(|point| point.0).collect()
    }

    /// The attribute with this id, for each vertex. Only glTF's accessor knows whether it is normalised.
    pub fn attribute<const N: usize>(&self, id: usize, normalized: bool, budget: &Budget) -> Result<Vec<[f32; N]>> {
        let attribute = u32::try_from(id).ok().and_then(|id| self.0.attribute_by_unique_id(id));
        let attribute = attribute.ok_or_else(|| error!(Damaged, "its Draco data has no attribute {id}"))?;
        let component = match attribute.data_type() {
            DataType::Int8 => Component::I8,
            DataType::Uint8 => Component::U8,
            DataType::Int16 => Component::I16,
            DataType::Uint16 => Component::U16,
            DataType::Uint32 => Component::U32,
            DataType::Float32 => Component::F32,
            other => {
                return Err(error!(
                    Damaged,
                    "a Draco attribute is of type {other:?}, which glTF does not have"
                ));
            }
        };
        budget.spend::<[f32; N]>(self.0.num_points().saturating_add(attribute.size()))?;
        let width = attribute.num_components().into();
        let stride = attribute.byte_stride() as usize;
        let values = Elements {
            component,
            normalized,
            width,
            stride,
            count: attribute.size(),
        }
        .read(attribute.buffer().data())?;
        let value = |point| {
            values
                .get(attribute.mapped_index(PointIndex(point)).0 as usize)
                .copied()
        };
        let values: Option<_> = (0..self.0.num_points() as u32).map(value).collect();
        values.ok_or_else(|| error!(Damaged, "a vertex has no value in Draco attribute {id}"))
    }
}
