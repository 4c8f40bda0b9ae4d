//! The lens and the light as the user's preferences set them.

use super::{Lens, Light};
use crate::prefs::Preferences;

impl From<&Preferences> for Lens {
    fn from(Preferences { camera, .. }: &Preferences) -> Self {
        Self {
            position: camera.position.0,
            field_of_view: camera.field_of_view as f32,
            aspect_ratio: camera.aspect_ratio.0,
            near: camera.near as f32,
            far: camera.far as f32,
        }
    }
}

impl From<&Preferences> for Light {
    fn from(Preferences { light, .. }: &Preferences) -> Self {
        Self { position: light.position.0, strength: light.strength as f32 }
    }
}
