//! Builds the window index: writes each loop from each of its turns, and sorts those ways by their windows.

use bytemuck::cast_slice;

use super::{LIST_COUNT, STARTS_BYTES, TurnWindow, WindowRecord};
use crate::puzzles::pentultimate::solvers::short::group::GROUP;
use crate::puzzles::pentultimate::solvers::short::loops::{self, shifts_and_inverses};
use crate::puzzles::pentultimate::turn_code::{TurnCode, axis};
use crate::solver::{Halt, Probe};

/// The loop index sees all that cancels of a shorter loop.
const LEAST_TURNS: usize = 10;
/// A few windows, such as those of the shortest loop, begin tens of thousands of loops. Few of those pay, so
/// a list keeps the shortest and least disturbing.
const MAX_LIST_LENGTH: usize = 500;
/// In that choice, one turn counts as this many triangles.
const TRIANGLES_PER_TURN: usize = 3;

/// The table's bytes.
pub(super) fn build(loops: &[Vec<TurnCode>], probe: &mut Probe) -> Result<Vec<u8>, Halt> {
    let loops: Vec<&Vec<TurnCode>> = loops.iter().filter(|turns| turns.len() >= LEAST_TURNS).collect();
    let mut lists = vec![Vec::new(); LIST_COUNT];
    for (done, turns) in loops.iter().enumerate() {
        probe.progress("Building table short-windows", done as f64 / loops.len() as f64)?;
        for (list, image) in canonical_ways(turns) {
            let effect = loops::effect(&image);
            let last_axis = axis(loops::turn_before_first(&image));
            lists[list].push(WindowRecord::new(&effect, effect.disturbed(), &image, last_axis));
        }
    }

    let mut starts = vec![0; STARTS_BYTES / size_of::<u32>()];
    for (list, records) in lists.iter_mut().enumerate() {
        probe.poll()?;
        records.sort_by_key(|record| TRIANGLES_PER_TURN * record.length() + record.disturbed_count());
        records.truncate(MAX_LIST_LENGTH);
        records.sort_by_key(WindowRecord::disturbed_count);
        starts[list + 1] = starts[list] + records.len() as u32;
    }
    let mut bytes =
        Vec::with_capacity(STARTS_BYTES + starts[LIST_COUNT] as usize * size_of::<WindowRecord>());
    bytes.extend_from_slice(cast_slice(&starts));
    for records in lists {
        probe.poll()?;
        bytes.extend_from_slice(cast_slice(&records));
    }
    Ok(bytes)
}

/// Each way to write the loop that begins with a canonical window, after that window's list.
fn canonical_ways(turns: &[TurnCode]) -> Vec<(usize, Vec<TurnCode>)> {
    let mut ways = Vec::new();
    for shifted in shifts_and_inverses(turns) {
        // A symmetric window is canonical in both of its images.
        let images = TurnWindow::both_images(&shifted);
        for window in images.iter().filter(|window| window.list() == images[0].list()) {
            ways.push((window.list(), GROUP.image(window.to_canonical, shifted.iter().copied()).collect()));
        }
    }
    ways.sort_unstable();
    ways.dedup();
    ways
}
