//! Draws a stage with OpenGL. Every GL call of ours is here.

use std::ops::Range;
use std::sync::Arc;

use glam::{Mat4, Vec2};
use glow::HasContext;

use super::shading::{channels, material};
use super::{Camera, Drawn, Look, Meshes};
use crate::scene::Vertex;
use crate::settings::Colour;

const SHADERS: [(u32, &str); 2] = [
    (glow::VERTEX_SHADER, include_str!("../../shaders/solid.vert")),
    (glow::FRAGMENT_SHADER, include_str!("../../shaders/solid.frag")),
];
/// Three floats each, interleaved in this order.
const ATTRIBUTES: [&str; 3] = ["position", "normal", "colour"];
type PackedVertex = [[f32; 3]; ATTRIBUTES.len()];

/// All that one frame draws, owned so that it can wait for the paint callback.
pub(crate) struct Frame {
    pub meshes: Arc<Meshes>,
    pub drawn: Vec<Drawn>,
    pub look: Look,
    pub camera: Camera,
    pub size: Vec2,
}

/// One program and one buffer, which last as long as their GL context.
pub(crate) struct Renderer {
    program: glow::Program,
    vertex_array: glow::VertexArray,
    buffer: glow::Buffer,
    /// What the buffer holds.
    uploaded: Option<(Arc<Meshes>, Vec<Colour>)>,
    /// Each mesh's vertices in the buffer.
    ranges: Vec<Range<i32>>,
}

impl Renderer {
    /// `gl` must be current. `header` begins each shader. An error holds the driver's own log.
    pub fn new(gl: &glow::Context, header: &str) -> Result<Self, String> {
        // SAFETY: the context is current, and each object is used only after it was created in it.
        unsafe {
            let program = gl.create_program()?;
            for (stage, source) in SHADERS {
                let shader = gl.create_shader(stage)?;
                gl.shader_source(shader, &format!("{header}\n{source}"));
                gl.compile_shader(shader);
                if !gl.get_shader_compile_status(shader) {
                    return Err(gl.get_shader_info_log(shader));
                }
                gl.attach_shader(program, shader);
                // It lives on for as long as it is attached.
                gl.delete_shader(shader);
            }
            let (vertex_array, buffer) = (gl.create_vertex_array()?, gl.create_buffer()?);
            gl.bind_vertex_array(Some(vertex_array));
            gl.bind_buffer(glow::ARRAY_BUFFER, Some(buffer));
            for (index, name) in (0..).zip(ATTRIBUTES) {
                let (stride, offset) = (size_of::<PackedVertex>(), index as usize * size_of::<[f32; 3]>());
                gl.bind_attrib_location(program, index, name);
                gl.enable_vertex_attrib_array(index);
                gl.vertex_attrib_pointer_f32(index, 3, glow::FLOAT, false, stride as i32, offset as i32);
            }
            gl.bind_vertex_array(None);
            gl.link_program(program);
            if !gl.get_program_link_status(program) {
                return Err(gl.get_program_info_log(program));
            }
            Ok(Self { program, vertex_array, buffer, uploaded: None, ranges: Vec::new() })
        }
    }

    /// Draws over the current viewport of the context that `new` was given.
    pub fn draw(&mut self, gl: &glow::Context, frame: &Frame) {
        self.upload(gl, frame);
        let (camera, light) = (&frame.camera, frame.look.light);
        let light_position = camera.eye_from_view().transform_point3(light.position);
        let eye_from_world = camera.eye_from_world();
        // SAFETY: the objects belong to this context, and every range drawn lies within the buffer.
        unsafe {
            let uniform = |name| gl.get_uniform_location(self.program, name);
            let set_matrix = |location: &Option<_>, matrix: Mat4| {
                gl.uniform_matrix_4_f32_slice(location.as_ref(), false, &matrix.to_cols_array());
            };
            gl.enable(glow::DEPTH_TEST);
            gl.enable(glow::CULL_FACE);
            gl.disable(glow::BLEND);
            gl.depth_func(glow::LEQUAL);
            // Nothing else clears depth.
            gl.clear(glow::DEPTH_BUFFER_BIT);
            gl.use_program(Some(self.program));
            gl.bind_vertex_array(Some(self.vertex_array));
            set_matrix(&uniform("clip_from_eye"), camera.clip_from_eye(frame.size));
            gl.uniform_3_f32_slice(uniform("light_position").as_ref(), &light_position.to_array());
            gl.uniform_4_f32_slice(uniform("material").as_ref(), &material(light.strength));
            let (placement, tint_location) = (uniform("eye_from_mesh"), uniform("tint"));
            for Drawn { instance, tint } in &frame.drawn {
                let Some(range) = self.ranges.get(instance.mesh) else { continue };
                set_matrix(&placement, (eye_from_world * instance.world_from_mesh).into());
                gl.uniform_4_f32_slice(tint_location.as_ref(), &tint.colour.extend(tint.amount).to_array());
                gl.draw_arrays(glow::TRIANGLES, range.start, range.end - range.start);
            }
            gl.bind_vertex_array(None);
        }
    }

    /// Refills the buffer if the design or a colour has changed.
    fn upload(&mut self, gl: &glow::Context, frame: &Frame) {
        let is_current = |(meshes, palette): &(Arc<Meshes>, Vec<Colour>)| {
            Arc::ptr_eq(meshes, &frame.meshes) && *palette == frame.look.palette
        };
        if self.uploaded.as_ref().is_some_and(is_current) {
            return;
        }
        let pack = |vertex: &Vertex| {
            [vertex.position, vertex.normal, channels(frame.look.colour(vertex.slot))].map(Into::into)
        };
        let mut vertices: Vec<PackedVertex> = Vec::new();
        self.ranges.clear();
        for mesh in frame.meshes.all() {
            let start = vertices.len() as i32;
            vertices.extend(mesh.triangles.iter().flatten().map(pack));
            self.ranges.push(start..vertices.len() as i32);
        }
        // SAFETY: the buffer belongs to this context, and GL copies the slice before returning.
        unsafe {
            gl.bind_buffer(glow::ARRAY_BUFFER, Some(self.buffer));
            gl.buffer_data_u8_slice(glow::ARRAY_BUFFER, bytemuck::cast_slice(&vertices), glow::STATIC_DRAW);
        }
        self.uploaded = Some((frame.meshes.clone(), frame.look.palette.clone()));
    }
}
