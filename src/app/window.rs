//! Opens the native window, and turns what can go wrong there into advice.
//!
//! We own the event loop because egui cannot tell the numpad from the digit row.

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};

use eframe::UserEvent;
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::PhysicalKey;
use winit::platform::run_on_demand::EventLoopExtRunOnDemand;
use winit::window::WindowId;

use super::{keys, logged};
use crate::store::InputError;

const ALTERNATIVE: &str =
    "Every other command works without a window: try `puzzlelab solve cube \"R U F\"` or `puzzlelab --help`.";

/// Runs the application that `create` makes, until its window closes.
pub(super) fn run(create: impl FnOnce(&egui::Context) -> Box<dyn eframe::App>) -> Result<(), InputError> {
    logged::install();
    let mut event_loop = quietly(|| EventLoop::<UserEvent>::with_user_event().build())
        .and_then(|built| built.map_err(|cause| cause.to_string()))
        .map_err(|cause| advice(&cause))?;
    let create = RefCell::new(Some(create));
    let mut cause = String::new();
    // Some drivers offer no multisampling.
    for samples in [4, 0] {
        let creator: eframe::AppCreator = Box::new(|context| {
            let create = create.take().ok_or("the window was already opened")?;
            Ok(create(&context.egui_ctx))
        });
        let application = eframe::create_native("puzzlelab", options(samples), creator, &event_loop);
        let end = event_loop.run_app_on_demand(&mut NumpadTagger(application));
        if create.borrow().is_none() {
            return end.map_err(|cause| InputError::new(format!("the window was lost: {cause}")));
        }
        cause = end.err().map(|cause| cause.to_string()).or_else(logged::take_error).unwrap_or_default();
    }
    Err(advice(&format!("OpenGL: {cause}")))
}

fn options(multisampling: u16) -> eframe::NativeOptions {
    let viewport = egui::ViewportBuilder::default()
        .with_title("puzzlelab")
        .with_app_id("puzzlelab")
        .with_inner_size([1440.0, 900.0])
        .with_min_inner_size([480.0, 320.0])
        .with_clamp_size_to_monitor_size(true)
        .with_icon(egui::IconData::default());
    eframe::NativeOptions { viewport, multisampling, depth_buffer: 24, ..Default::default() }
}

/// Gives a panic's message as an error, unprinted. A missing keyboard library is reported that way.
fn quietly<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    panic::set_hook(hook);
    result.map_err(|panic| super::task::panic_message(&*panic))
}

fn advice(cause: &str) -> InputError {
    let remedy = if cause.starts_with("OpenGL") {
        "OpenGL is not available. Install it (on Debian or Ubuntu: libgl1 and libgl1-mesa-dri)"
    } else if cause.contains("xkbcommon") {
        "a keyboard library is missing. Install it (on Debian or Ubuntu: libxkbcommon-x11-0)"
    } else if cause.contains("shared librar") {
        "an X11 library is missing. Install them (on Debian or Ubuntu: libxcursor1, libxi6 and libx11-xcb1)"
    } else {
        "there is no display. Run it from a desktop, or over `ssh -X`, so that DISPLAY or WAYLAND_DISPLAY names one"
    };
    InputError::new(format!("cannot open the workbench: {remedy}.\n{ALTERNATIVE}"))
}

/// Forwards every event, with numpad keys renamed to ones that egui keeps apart.
struct NumpadTagger<Application>(Application);

impl<Application: ApplicationHandler<UserEvent>> ApplicationHandler<UserEvent> for NumpadTagger<Application> {
    fn window_event(&mut self, event_loop: &ActiveEventLoop, window: WindowId, mut event: WindowEvent) {
        if let WindowEvent::KeyboardInput { event, .. } = &mut event
            && let PhysicalKey::Code(code) = &mut event.physical_key
        {
            *code = keys::tag_numpad(*code);
        }
        self.0.window_event(event_loop, window, event);
    }

    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.0.resumed(event_loop);
    }

    fn new_events(&mut self, event_loop: &ActiveEventLoop, cause: StartCause) {
        self.0.new_events(event_loop, cause);
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, event: UserEvent) {
        self.0.user_event(event_loop, event);
    }

    fn device_event(&mut self, event_loop: &ActiveEventLoop, device: DeviceId, event: DeviceEvent) {
        self.0.device_event(event_loop, device, event);
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.0.about_to_wait(event_loop);
    }

    fn suspended(&mut self, event_loop: &ActiveEventLoop) {
        self.0.suspended(event_loop);
    }

    fn exiting(&mut self, event_loop: &ActiveEventLoop) {
        self.0.exiting(event_loop);
    }

    fn memory_warning(&mut self, event_loop: &ActiveEventLoop) {
        self.0.memory_warning(event_loop);
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_start_up_failure_names_its_remedy() {
        for (cause, remedy) in [
            ("Library libxkbcommon-x11.so could not be loaded.", "libxkbcommon-x11-0"),
            ("Failed to load one of xlib's shared libraries", "libxcursor1"),
            ("OpenGL: Found no glutin configs", "libgl1-mesa-dri"),
            ("neither WAYLAND_DISPLAY nor WAYLAND_SOCKET nor DISPLAY is set.", "no display"),
        ] {
            let message = super::advice(cause).message;
            assert!(message.contains(remedy) && message.contains("puzzlelab solve"), "{message}");
        }
    }
}
