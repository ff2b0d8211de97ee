//! Binds the kernels' variables, by the names that the WGSL gives them.

use inkcel_frame::{Frame, Rect};
use inkcel_shading::layout::{Draw, Style, Uniforms, Viewport};
use wgpu::{BindingResource, BindingType, Buffer, BufferBindingType};

use crate::{
    layout::{BINDINGS, WorkLayout},
    regions::Plan,
};

/// The greatest offset alignment that wgpu lets an adapter ask for.
const ALIGN: usize = 256;
/// The variables that change from one dispatch to the next, in the order of their bindings.
const DYNAMIC: [&str; 2] = ["viewport", "regions"];

/// What a variable is bound to.
#[derive(Clone, PartialEq)]
pub enum Resource {
    Buffer(Buffer),
    /// With an offset and a size.
    Slice(Buffer, u64, u64),
    Texture(wgpu::TextureView),
}

pub type Resources = Vec<(&'static str, Resource)>;

pub fn layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    let entry = |&(name, _, binding, access): &(&str, u32, u32, &str)| {
        let has_dynamic_offset = DYNAMIC.contains(&name);
        let buffer = |ty| BindingType::Buffer {
            ty,
            has_dynamic_offset,
            min_binding_size: None,
        };
        let ty = match access {
            "uniform" => buffer(BufferBindingType::Uniform),
            "texture" => BindingType::Texture {
                sample_type: wgpu::TextureSampleType::Uint,
                view_dimension: wgpu::TextureViewDimension::D2,
                multisampled: false,
            },
            _ => buffer(BufferBindingType::Storage {
                read_only: access == "read",
            }),
        };
        wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty,
            count: None,
        }
    };
    let entries = Vec::from_iter(BINDINGS.iter().map(entry));
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: None,
        entries: &entries,
    })
}

/// Binds each of the `variables` of some WGSL to the resource of its name.
pub fn group(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    variables: &[(&str, u32, u32, &str)],
    resources: &Resources,
) -> wgpu::BindGroup {
    let entry = |&(name, _, binding, _): &(&str, u32, u32, &str)| {
        let (_, resource) = resources
            .iter()
            .find(|(own, _)| *own == name)
            .expect("every variable has a resource");
        let resource = match resource {
            Resource::Buffer(buffer) => buffer.as_entire_binding(),
            Resource::Slice(buffer, offset, size) => BindingResource::Buffer(wgpu::BufferBinding {
                buffer,
                offset: *offset,
                size: wgpu::BufferSize::new(*size),
            }),
            Resource::Texture(view) => BindingResource::TextureView(view),
        };
        wgpu::BindGroupEntry { binding, resource }
    };
    let entries = Vec::from_iter(variables.iter().map(entry));
    device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout,
        entries: &entries,
    })
}

/// A frame's small arrays, which change every time and travel as one.
#[derive(Default)]
pub struct Settings {
    pub bytes: Vec<u8>,
    /// The name, offset and size of each variable.
    places: Vec<(&'static str, usize, usize)>,
}

impl Settings {
    pub fn new(frame: &Frame, plan: &Plan, texel_shift: u32) -> Self {
        let viewport = |view: u32, area: Rect| Viewport {
            origin: area.min,
            low: area.min,
            high: area.max - 1,
            stride: area.size().x,
            view,
        };
        let of_bands = plan.bands.iter().map(|band| viewport(0, band.drawn));
        let of_shadows = (1..frame.view_count).map(|view| viewport(view, Rect::sized(frame.view(view).size)));
        let mut settings = Self::default();
        settings.add::<Uniforms>("frame", std::slice::from_ref(&frame.uniforms));
        settings.add::<Draw>("draws", &frame.draws);
        settings.add::<Style>("styles", &frame.styles);
        settings.add_choices(
            "regions",
            plan.bands.iter().map(|band| WorkLayout {
                texel_shift,
                ..band.regions
            }),
        );
        settings.add_choices("viewport", of_bands.chain(of_shadows));
        settings
    }

    /// The offsets of the dynamic variables, for `view` in one of the bands of `plan`.
    pub fn offsets(plan: &Plan, band: usize, view: u32) -> [u32; DYNAMIC.len()] {
        let viewport = if view == 0 {
            band
        } else {
            plan.bands.len() + view as usize - 1
        };
        [viewport, band].map(|index| (index * ALIGN) as u32)
    }

    /// A binding cannot be smaller than one element.
    fn append<T: bytemuck::Pod>(&mut self, items: &[T]) -> usize {
        let size = size_of_val(items).max(size_of::<T>());
        let end = (self.bytes.len() + size).next_multiple_of(ALIGN);
        self.bytes.extend_from_slice(bytemuck::cast_slice(items));
        self.bytes.resize(end, 0);
        size
    }

    fn add<T: bytemuck::Pod>(&mut self, name: &'static str, items: &[T]) {
        let offset = self.bytes.len();
        let size = self.append(items);
        self.places.push((name, offset, size));
    }

    fn add_choices<T: bytemuck::Pod>(&mut self, name: &'static str, choices: impl Iterator<Item = T>) {
        self.places.push((name, self.bytes.len(), ALIGN));
        choices.for_each(|choice| _ = self.append(&[choice]));
    }

    /// The variables, once the bytes are in `buffer`.
    pub fn resources(&self, buffer: &Buffer) -> Resources {
        let slice = |&(name, offset, size): &(_, usize, usize)| {
            (name, Resource::Slice(buffer.clone(), offset as u64, size as u64))
        };
        self.places.iter().map(slice).collect()
    }
}
