//! The pyramid's solvers side by side, on one thread, in CPU time.
//!
//! `cargo bench --features internals --bench pyramid -- [PART] [RUNS]`, where a part is `search`,
//! `orders`, `local`, `count` or `sizes`. With no part, all run.

use puzzlelab::internals::Runner;
use serde_json::Value;

const GREAT: &str = "pyramid-great";
const EXHAUSTIVE: [&str; 3] = ["propagate", "only-valid", "brute-force"];
/// Seconds. A run that reaches it counts with the time that it took.
const TIME_LIMIT: f64 = 10.0;

/// Several runs of one solver.
struct Runs(Vec<Value>);

impl Runs {
    fn of(count: u64, runner: impl Fn(u64) -> Runner) -> Self {
        Self((0..count).map(|seed| runner(seed).solve("")).collect())
    }

    /// The field's value at this fraction of the way from least to greatest.
    fn quantile(&self, field: &str, fraction: f64) -> f64 {
        let mut values: Vec<f64> = self.0.iter().filter_map(|record| record[field].as_f64()).collect();
        values.sort_by(f64::total_cmp);
        values[((values.len() - 1) as f64 * fraction).round() as usize]
    }

    fn milliseconds(&self, fraction: f64) -> f64 {
        1e3 * self.quantile("cpu_seconds", fraction)
    }

    fn print(&self, name: &str, remark: &str) {
        let solved = self.0.iter().filter(|record| record["status"] == "solved").count();
        let (median, slowest, nodes) =
            (self.milliseconds(0.5), self.milliseconds(1.0), self.quantile("nodes", 0.5));
        let runs = self.0.len();
        println!(
            "{name:<28} {solved:>3}/{runs} solved  median {median:>8.2} ms  slowest {slowest:>8.1} ms  median {nodes:>10} nodes  {remark}"
        );
    }
}

fn search(count: u64) {
    println!("A first solution of Great, over {count} tile orders (target for propagate: a median of 2 ms)");
    let all = EXHAUSTIVE.map(|solver| {
        Runs::of(count, |seed| Runner::new(GREAT, solver).reordered(seed).time_limit(TIME_LIMIT))
    });
    for (solver, runs) in EXHAUSTIVE.iter().zip(&all) {
        runs.print(solver, &format!("{:.1} x propagate", runs.milliseconds(0.5) / all[0].milliseconds(0.5)));
    }
}

fn orders() {
    println!("The bundled Great, by the order of places");
    for solver in ["only-valid", "brute-force"] {
        for order in ["rings", "outwards", "rows"] {
            let name = format!("{solver}:order={order}");
            Runs::of(1, |_| Runner::new(GREAT, &name).time_limit(TIME_LIMIT)).print(&name, "");
        }
    }
}

fn local(count: u64) {
    println!("Great, over {count} seeds (targets: every run within 2 s for annealing, 10 s for genetic)");
    for solver in ["annealing", "genetic", "genetic:local-improvement=false"] {
        let runs = Runs::of(count, |seed| Runner::new(GREAT, solver).seed(seed).time_limit(TIME_LIMIT));
        runs.print(
            solver,
            &format!(
                "{} to {} mismatches",
                runs.quantile("mismatches", 0.0),
                runs.quantile("mismatches", 1.0)
            ),
        );
    }
}

fn count() {
    println!("Counting Pocket, and estimating Great");
    for solver in EXHAUSTIVE {
        let runs = Runs::of(1, |_| Runner::new("pyramid-pocket", solver).goal("count"));
        runs.print(solver, &format!("{} raw", runs.0[0]["raw"]));
    }
    let record = Runner::new(GREAT, "propagate").goal("estimate").time_limit(TIME_LIMIT).solve("");
    let [estimate, error, seconds] =
        ["estimate", "standard_error", "cpu_seconds"].map(|field| record[field].as_f64().unwrap_or(f64::NAN));
    println!("Great has {estimate:.2e} +- {error:.1e} raw solutions ({seconds:.1} s)");
}

fn sizes(count: u64) {
    println!("Generated sets, {count} of each size, within 1 s each");
    for size in [2, 3, 4, 6, 8, 12, 16] {
        for solver in EXHAUSTIVE.into_iter().chain((size <= 4).then_some("annealing")) {
            let runs =
                Runs::of(count, |seed| Runner::new(GREAT, solver).generated(size, seed).time_limit(1.0));
            runs.print(&format!("size {size}, {solver}"), "");
        }
    }
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let runs =
        |default: u64| arguments.get(1).map_or(default, |text| text.parse().expect("a number of runs"));
    let wants = |part: &str| arguments.first().is_none_or(|asked| asked == part);
    if wants("search") {
        search(runs(100));
    }
    if wants("orders") {
        orders();
    }
    if wants("local") {
        local(runs(20));
    }
    if wants("count") {
        count();
    }
    if wants("sizes") {
        sizes(runs(9));
    }
    // Only Linux has this file.
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    if let Some(peak) = status.lines().find_map(|line| line.strip_prefix("VmHWM:")) {
        println!("Peak memory: {} (target: under 50 MB)", peak.trim());
    }
}
