//! Catches the failures that eframe and rfd only log.

use std::sync::Mutex;

static LAST_ERROR: Mutex<Option<String>> = Mutex::new(None);

struct Catcher;

impl log::Log for Catcher {
    fn enabled(&self, metadata: &log::Metadata) -> bool {
        metadata.level() == log::Level::Error
    }

    fn log(&self, record: &log::Record) {
        if let Ok(mut last) = LAST_ERROR.lock() {
            *last = Some(record.args().to_string());
        }
    }

    fn flush(&self) {}
}

pub(super) fn install() {
    if log::set_logger(&Catcher).is_ok() {
        log::set_max_level(log::LevelFilter::Error);
    }
}

/// The last error logged since the last call.
pub(super) fn take_error() -> Option<String> {
    LAST_ERROR.lock().ok()?.take()
}
