//! The camera: a rotation round the puzzle, a zoom and a lens.
//!
//! Screen points are in pixels from the top left corner of a viewport of the given `size`.

use std::ops::RangeInclusive;

use glam::{Affine3A, Mat3, Mat4, Quat, Vec2, Vec3, Vec4};

/// The unit ball's radius in view space. Through the default lens it fills 85% of the shorter side.
const PUZZLE_RADIUS: f32 = 2.12;
const ZOOM_RANGE: RangeInclusive<f32> = 0.2..=10.0;

/// The camera's preferences.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Lens {
    /// In view space. The camera always looks at the origin.
    pub position: Vec3,
    /// Across the shorter side, in radians.
    pub field_of_view: f32,
    /// Width over height; `None` follows the viewport.
    pub aspect_ratio: Option<f32>,
    pub near: f32,
    pub far: f32,
}

impl Default for Lens {
    fn default() -> Self {
        Self {
            position: Vec3::new(0.0, 0.0, 10.0),
            field_of_view: 0.5,
            aspect_ratio: None,
            near: 1.0,
            far: 1000.0,
        }
    }
}

/// A half-line in world space; `direction` is a unit vector.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Ray {
    pub origin: Vec3,
    pub direction: Vec3,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Camera {
    pub world_from_view: Quat,
    /// Magnification; 1 shows the whole puzzle.
    pub zoom: f32,
    pub lens: Lens,
}

impl Camera {
    pub fn new(world_from_view: Quat) -> Self {
        Self { world_from_view, zoom: 1.0, lens: Lens::default() }
    }

    /// Turns the puzzle so that its near side follows a drag, given in radians with y down.
    pub fn orbit(&mut self, drag: Vec2) {
        self.turn(Quat::from_scaled_axis(Vec3::new(-drag.y, -drag.x, 0.0)));
    }

    /// Turns the puzzle clockwise on the screen.
    pub fn roll(&mut self, radians: f32) {
        self.turn(Quat::from_rotation_z(radians));
    }

    fn turn(&mut self, rotation: Quat) {
        self.world_from_view = (self.world_from_view * rotation).normalize();
    }

    pub fn zoom_by(&mut self, factor: f32) {
        self.zoom = (self.zoom * factor).clamp(*ZOOM_RANGE.start(), *ZOOM_RANGE.end());
    }

    /// The resting view to recentre on: the one facing the nearest way, and of those the most upright.
    pub fn nearest_view(&self, resting_views: &[Quat]) -> Quat {
        /// Views of one face differ in their facing only by rounding.
        const SAME_FACING: f32 = 1e-4;

        let facings = resting_views.iter().map(|view| self.alignment(*view, Vec3::Z));
        let best_facing = facings.fold(-1.0, f32::max);

        let of_that_face = resting_views
            .iter()
            .copied()
            .filter(|view| self.alignment(*view, Vec3::Z) >= best_facing - SAME_FACING);
        let most_upright =
            of_that_face.max_by(|a, b| self.alignment(*a, Vec3::Y).total_cmp(&self.alignment(*b, Vec3::Y)));
        most_upright.unwrap_or(self.world_from_view)
    }

    /// The cosine of the angle between one axis of `view` and the same axis of this camera.
    fn alignment(&self, view: Quat, axis: Vec3) -> f32 {
        (view * axis).dot(self.world_from_view * axis)
    }

    pub fn eye_from_view(&self) -> Affine3A {
        let back = self.lens.position.normalize_or(Vec3::Z);
        let right = Vec3::Y.cross(back).normalize_or(Vec3::X);
        let rotation = Mat3::from_cols(right, back.cross(right), back).transpose();
        Affine3A::from_mat3_translation(rotation, -(rotation * self.lens.position))
    }

    /// A rigid motion, scaled evenly.
    pub fn eye_from_world(&self) -> Affine3A {
        self.eye_from_view()
            * Affine3A::from_scale(Vec3::splat(PUZZLE_RADIUS))
            * Affine3A::from_quat(self.world_from_view.inverse())
    }

    /// The nearest and farthest distance shown, in order whatever the preferences say.
    pub fn depth_range(&self) -> [f32; 2] {
        let near = self.lens.near.max(1e-3);
        [near, self.lens.far.max(near * 1.001)]
    }

    /// The perspective projection, with OpenGL's depth range of -1 to 1.
    pub fn clip_from_eye(&self, size: Vec2) -> Mat4 {
        let scale = self.focal_lengths(size) * 2.0 / size;
        let [near, far] = self.depth_range();
        Mat4::from_cols(
            Vec4::X * scale.x,
            Vec4::Y * scale.y,
            Vec4::new(0.0, 0.0, (far + near) / (near - far), -1.0),
            Vec4::Z * (2.0 * far * near / (near - far)),
        )
    }

    /// Pixels per unit of eye space at distance 1, across and up.
    fn focal_lengths(&self, size: Vec2) -> Vec2 {
        let aspect = self.lens.aspect_ratio.unwrap_or(size.x / size.y);
        let half_extent =
            Vec2::new(aspect.max(1.0), aspect.recip().max(1.0)) * (self.lens.field_of_view / 2.0).tan();
        size / 2.0 * self.zoom / half_extent
    }

    /// About how many pixels the unit ball's radius covers.
    pub(super) fn pixels_per_unit(&self, size: Vec2) -> f32 {
        self.focal_lengths(size).min_element() * PUZZLE_RADIUS
            / self.lens.position.length().max(PUZZLE_RADIUS)
    }

    pub(super) fn projection(&self, size: Vec2) -> Projection {
        Projection { centre: size / 2.0, focal_lengths: self.focal_lengths(size) * Vec2::new(1.0, -1.0) }
    }

    /// Where a world point appears, unless it is nearer or farther than the lens shows.
    pub fn project(&self, point: Vec3, size: Vec2) -> Option<Vec2> {
        let in_eye = self.eye_from_world().transform_point3(point);
        let [near, far] = self.depth_range();
        if !(near..=far).contains(&-in_eye.z) {
            return None;
        }
        Some(self.projection(size).pixel_of(in_eye))
    }

    /// The line of sight through a screen point, from the near plane.
    pub fn ray(&self, pixel: Vec2, size: Vec2) -> Ray {
        let world_from_eye = self.eye_from_world().inverse();
        let sight = self.projection(size).sight_through(pixel);
        Ray {
            origin: world_from_eye.transform_point3(sight * self.depth_range()[0]),
            direction: world_from_eye.transform_vector3(sight).normalize(),
        }
    }
}

/// Between eye space and pixels.
#[derive(Clone, Copy, Debug)]
pub(super) struct Projection {
    centre: Vec2,
    focal_lengths: Vec2,
}

impl Projection {
    pub fn pixel_of(&self, in_eye: Vec3) -> Vec2 {
        self.centre + in_eye.truncate() * self.focal_lengths / -in_eye.z
    }

    /// The point of eye space at distance 1 along -z that appears at `pixel`.
    pub fn sight_through(&self, pixel: Vec2) -> Vec3 {
        ((pixel - self.centre) / self.focal_lengths).extend(-1.0)
    }

    /// For the plane through `point`: the coefficients of x, y and 1 that give one over its depth at a pixel.
    pub fn nearness_of_plane(&self, point: Vec3, normal: Vec3) -> Vec3 {
        let slope = normal.truncate() / self.focal_lengths;
        slope.extend(-normal.z - slope.dot(self.centre)) / normal.dot(point)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SIZE: Vec2 = Vec2::new(600.0, 400.0);

    #[test]
    fn the_unit_ball_fills_most_of_the_shorter_side() {
        let camera = Camera::new(Quat::IDENTITY);
        let grazing = Vec3::new(0.0, (1.0_f32 - 0.212 * 0.212).sqrt(), 0.212);
        for size in [SIZE, Vec2::new(400.0, 600.0)] {
            let radius = size.y / 2.0 - camera.project(grazing, size).unwrap().y;
            assert!((radius / 200.0 - 0.85).abs() < 0.005, "{radius}");
        }
    }

    #[test]
    fn the_near_side_follows_a_drag_and_a_roll_is_clockwise() {
        let mut camera = Camera::new(Quat::IDENTITY);
        camera.orbit(Vec2::new(0.2, 0.1));
        assert!(camera.project(Vec3::Z, SIZE).unwrap().cmpgt(SIZE / 2.0 + 5.0).all());
        let mut camera = Camera::new(Quat::IDENTITY);
        camera.roll(0.2);
        assert!(camera.project(Vec3::Y, SIZE).unwrap().x > SIZE.x / 2.0 + 5.0);
    }

    #[test]
    fn rays_projection_and_the_matrix_agree_through_any_lens() {
        let lens = Lens { position: Vec3::new(2.0, -3.0, 8.0), aspect_ratio: Some(0.7), ..Lens::default() };
        let camera = Camera { world_from_view: Quat::from_rotation_y(1.0), zoom: 1.5, lens };
        let point = Vec3::new(0.3, -0.4, 0.5);
        let pixel = camera.project(point, SIZE).unwrap();
        let ray = camera.ray(pixel, SIZE);
        assert!((point - ray.origin).cross(ray.direction).length() < 1e-4);
        let clip = camera.clip_from_eye(SIZE).project_point3(camera.eye_from_world().transform_point3(point));
        assert!((Vec2::new(1.0 + clip.x, 1.0 - clip.y) * SIZE / 2.0).abs_diff_eq(pixel, 0.01));
    }

    #[test]
    fn recentring_picks_the_nearest_face_before_the_nearest_roll() {
        let views = [Quat::from_rotation_y(0.5), Quat::from_rotation_z(1.0), Quat::from_rotation_z(2.0)];
        assert_eq!(Camera::new(Quat::from_rotation_y(0.1)).nearest_view(&views), views[1]);
    }
}
