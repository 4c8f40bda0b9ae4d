//! The optimal solver's search, for the questions that come down to solving whole cubes with face turns.

use std::sync::LazyLock;

use super::pruning::{PruningTable, TableSize};
use super::search::OptimalIteration;
use crate::puzzles::cube::Cube;
use crate::puzzles::cube::solvers::coordinates::{CORNER_LAYERS_AND_TWIST, SLICE};
use crate::puzzles::cube::solvers::cubies::Cubies;
use crate::puzzles::cube::solvers::symmetry::SYMMETRIES;
use crate::puzzles::twisty::{Definition, PathReports, Pattern, TunedIteration, TunedSearch, Twisty};
use crate::search::vector::{Avx2, Portable};
use crate::solver::{Halt, Probe, TableCache};

static CUBE_HASH: LazyLock<u64> = LazyLock::new(|| Cube::new().search_definition().hash());

pub(crate) struct WholeCubeSearch;

impl TunedSearch for WholeCubeSearch {
    fn suits(&self, definition: &Definition) -> bool {
        definition.hash() == *CUBE_HASH
    }

    /// As with a permutation of the last layer: the table knows twists, layers and slices, but no order.
    fn is_blind_to(&self, start: &Pattern) -> bool {
        let cube = Cubies::from_pattern(start);
        SYMMETRIES.axis_rotations.iter().any(|rotation| {
            let on_axis = rotation.conjugate(&cube);
            [CORNER_LAYERS_AND_TWIST, SLICE]
                .iter()
                .all(|each| (each.read)(&on_axis) == (each.read)(&Cubies::SOLVED))
        })
    }

    fn longest(&self) -> u32 {
        super::GODS_NUMBER.into()
    }

    fn open(
        &self,
        is_for_long_search: bool,
        cache: &TableCache,
        probe: &mut Probe,
    ) -> Result<TunedIteration, Halt> {
        let size = if is_for_long_search { TableSize::MEDIUM } else { TableSize::SMALL };
        let table = PruningTable::open(size, cache, probe)?;

        Ok(Box::new(move |start: &Pattern, length: u32, reports: PathReports, probe: &mut Probe| {
            let cube = Cubies::from_pattern(start);
            let iteration = OptimalIteration { table: &table, cube, length: length as u8, reports };
            match Avx2::detect() {
                Some(avx2) => iteration.run(avx2, probe).map(drop),
                None => iteration.run(Portable, probe).map(drop),
            }
        }))
    }
}

#[test]
fn it_suits_the_cube_with_a_free_turn_and_is_blind_to_a_permutation_of_one_layer() {
    use std::sync::Arc;

    use crate::model::{Metric, Puzzle, Question};
    use crate::puzzles::twisty::Asked;

    let cube = Arc::new(Cube::new());
    for (metric, is_suited) in [(Metric::Turn, true), (Metric::Quarter, false)] {
        let question = Question { free: Some("U".to_owned()), metric, ..Question::default() };
        let definitions = Asked::new(&cube, &question).unwrap().unwrap().scope().definitions;
        assert_eq!(definitions.iter().all(|each| WholeCubeSearch.suits(each)), is_suited);
    }

    let cases = ["R U' R U R U R U' R' U' R2", "z R U' R U R U R U' R' U' R2 z'", "R U R' U R U2 R'"];
    assert_eq!(
        cases.map(|case| WholeCubeSearch.is_blind_to(&cube.state_of(case).unwrap())),
        [true, true, false]
    );
}
