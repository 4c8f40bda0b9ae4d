use super::*;

const BRANCHING: u32 = 4;

fn visit(path: &[u32]) -> Visit {
    let path: Vec<Move> = path.iter().copied().map(Move).collect();
    Visit { number: 0, depth: path.len(), phase: 0, path, is_solution: false }
}

/// Searches a full tree depth first. Each leaf has three children cut.
fn search(tree: &mut SearchTree, recorder: &mut TreeRecorder, path: &mut Vec<u32>, depth: usize) {
    recorder.node(tree, &visit(path));
    if path.len() == depth {
        return recorder.cut(tree, depth, 0, 3);
    }
    for mv in 0..BRANCHING {
        path.push(mv);
        search(tree, recorder, path, depth);
        path.pop();
    }
}

fn nodes_in_full_tree(depth: u32) -> u64 {
    (0..=depth).map(|level| u64::from(BRANCHING).pow(level)).sum()
}

/// How many subtrees the tree keeps under this one.
fn detail(tree: &SearchTree, subtree: &Subtree) -> usize {
    tree.children(subtree).into_iter().map(|child| 1 + detail(tree, child)).sum()
}

#[test]
fn a_small_search_is_kept_exactly() {
    let mut tree = SearchTree::default();
    search(&mut tree, &mut TreeRecorder::default(), &mut Vec::new(), 3);

    assert!(tree.is_exact());
    assert_eq!((tree.root().nodes, tree.root().cuts[0]), (85, 3 * 64));
    assert_eq!(tree.arrivals()[&Move(2)], 21);

    let next_step = |keys: &[u32]| tree.find(keys).unwrap().next_step;
    assert_eq!(next_step(&[0, 1, 1]), NextStep::Descended);
    assert_eq!(next_step(&[0, 1, 1, 3]), NextStep::Backtracked);
    assert_eq!(next_step(&[0, 3, 3, 3]), NextStep::Pending);
}

#[test]
fn a_large_search_is_sampled_evenly_from_first_to_last_and_keeps_its_solution() {
    let (mut tree, mut recorder) = (SearchTree::default(), TreeRecorder::default());
    recorder.solution(&mut tree, &visit(&[7; 12]));
    search(&mut tree, &mut recorder, &mut Vec::new(), 9);

    assert!(!tree.is_exact() && tree.subtrees.len() <= MAX_SUBTREES);
    assert_eq!(tree.nodes(), nodes_in_full_tree(9));
    assert!(tree.find(&SearchTree::keys_of(0, &[Move(7); 12])).unwrap().has_solution);

    // The four quarters of the search are alike, so they must look alike.
    let quarters: Vec<&Subtree> = (0..BRANCHING).map(|mv| tree.find(&[0, mv]).unwrap()).collect();
    let true_cuts = 3.0 * f64::from(BRANCHING.pow(8));
    for quarter in &quarters {
        assert!(quarter.nodes.abs_diff(nodes_in_full_tree(8)) <= 2 * tree.interval());
        assert!((quarter.cuts[0] as f64 / true_cuts - 1.0).abs() < 0.03);
        assert!((detail(&tree, quarter) as f64 / detail(&tree, quarters[0]) as f64 - 1.0).abs() < 0.03);
    }
}

#[test]
fn a_billion_nodes_stay_within_the_cap_and_are_all_stood_for() {
    let (mut tree, mut recorder, mut rng) = (SearchTree::default(), TreeRecorder::default(), seeded(1));
    while tree.nodes() < 1_000_000_000 {
        let path: Vec<u32> = (0..40).map(|_| rng.random_range(0..6)).collect();
        tree.skip(recorder.nodes_to_next(&tree) - 1);
        recorder.node(&mut tree, &visit(&path));
        assert!(tree.subtrees.len() <= MAX_SUBTREES + 2 * path.len());
    }
    assert!(tree.root().nodes.abs_diff(tree.nodes()) <= tree.interval());
}

#[test]
fn a_search_that_goes_round_in_circles_stays_within_the_cap() {
    let (mut tree, mut recorder) = (SearchTree::default(), TreeRecorder::default());
    for _ in 0..2 * MAX_SUBTREES {
        recorder.node(&mut tree, &visit(&[1]));
    }
    assert!(tree.sample.len() <= MAX_SUBTREES + 1);
}

#[test]
fn a_listing_keeps_evenly_spaced_solutions() {
    let (mut tree, mut recorder) = (SearchTree::default(), TreeRecorder::default());
    for number in 0..400 {
        recorder.solution(&mut tree, &visit(&[number; 1_000]));
    }

    let kept: Vec<u32> = tree.children(tree.find(&[0]).unwrap()).iter().map(|child| child.key).collect();
    assert!(tree.solution_interval() > 1);
    assert_eq!(kept, (0..400).step_by(tree.solution_interval() as usize).collect::<Vec<u32>>());
}
