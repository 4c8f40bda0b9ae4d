//! Back ends that are installed programs: each reads a model file and writes a solution file.

use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::Command;

use super::formats::write_model;
use super::model::Model;
use super::{Answer, Effort};
use crate::model::ModelFormat;
use crate::solver::{Child, Halt, Probe, SolverCommand};
use crate::store::excerpt;
use crate::store::text::{MEGABYTE, read_text};

const MAX_SOLUTION_BYTES: u64 = 512 * MEGABYTE;

/// How to run one program.
pub(super) struct Program<'a> {
    /// Words as a shell would split them. `{model}` and `{solution}` stand for the two files.
    pub template: &'a str,
    /// What to do if it is not installed.
    pub advice: &'static str,
}

pub(super) const CBC: Program = Program {
    template: "cbc {model} solve solution {solution}",
    advice: "Install it with `sudo apt install coinor-cbc`, `brew install cbc` or `conda install -c conda-forge coin-or-cbc`",
};

pub(super) const HIGHS: Program = Program {
    template: "highs --model_file {model} --solution_file {solution}",
    advice: "Install it with `conda install -c conda-forge highs` or `brew install highs`, or from highs.dev",
};

impl Program<'_> {
    pub fn solve(&self, model: &Model, format: ModelFormat, probe: &mut Probe) -> Result<Answer, Halt> {
        let unwritable = |cause| Halt::Failed(format!("cannot write the model to a temporary file: {cause}"));
        let folder = tempfile::Builder::new().prefix("puzzlelab-").tempdir().map_err(unwritable)?;
        let model_path = folder.path().join(if format == ModelFormat::Lp { "model.lp" } else { "model.mps" });
        let solution_path = folder.path().join("solution.sol");
        let mut out = BufWriter::new(std::fs::File::create(&model_path).map_err(unwritable)?);
        write_model(model, format, &mut out).and_then(|()| out.flush()).map_err(unwritable)?;
        drop(out);

        let mut child = self.start(&model_path, &solution_path, folder.path())?;
        let ran = follow(&mut child, probe);
        probe.child_cpu_time(child.take_cpu_seconds());
        let said_infeasible = ran?;
        let text = match read_text(&solution_path, MAX_SOLUTION_BYTES) {
            Ok(text) if child.succeeded() => text,
            // Gurobi, for one, writes no file then.
            Err(_) if child.succeeded() && said_infeasible => return Ok(None),
            _ => return Err(Halt::Failed(format!("no solution file came: {}", child.obituary()))),
        };
        read_solution(&text, model.binaries)
    }

    pub fn check_ready(&self) -> Result<(), String> {
        self.command_line()?.check_program().map_err(|cause| format!("{cause}. {}", self.advice))
    }

    fn command_line(&self) -> Result<SolverCommand, String> {
        if !self.template.contains("{model}") || !self.template.contains("{solution}") {
            return Err(format!(
                "`command` must be a program and its arguments, with {{model}} and {{solution}} among them, not `{}`",
                excerpt(self.template)
            ));
        }
        SolverCommand::parse(self.template)
    }

    fn start(&self, model: &Path, solution: &Path, folder: &Path) -> Result<Child, Halt> {
        let SolverCommand { program, arguments } = self.command_line().map_err(Halt::Failed)?;
        let fill = |word: &String| {
            word.replace("{model}", &model.to_string_lossy())
                .replace("{solution}", &solution.to_string_lossy())
        };
        let mut command = Command::new(program);
        command.args(arguments.iter().map(fill));
        // HiGHS leaves a log where it runs. A user's own command may name files from here.
        if self.template == HIGHS.template {
            command.current_dir(folder);
        }
        Child::start(command).map_err(|halt| match halt {
            Halt::Failed(cause) => Halt::Failed(format!("{cause}. {}", self.advice)),
            other => other,
        })
    }
}

/// Reads the program's log to its end, booking its effort. Returns whether it found the model infeasible.
fn follow(child: &mut Child, probe: &mut Probe) -> Result<bool, Halt> {
    let (mut effort, mut said_infeasible) = (Effort::default(), false);
    while let Some(line) = child.next_line(probe)? {
        let (nodes, iterations) = effort_in(&line);
        effort.reach(nodes, iterations, probe)?;
        let line = line.to_ascii_lowercase();
        said_infeasible |=
            ["model is infeasible", "problem is infeasible"].iter().any(|words| line.contains(words));
    }
    Ok(said_infeasible)
}

/// The nodes and LP iterations so far, from a line of the log of CBC, HiGHS, SCIP or Gurobi.
fn effort_in(line: &str) -> (Option<u64>, Option<u64>) {
    let words: Vec<&str> = line.split_whitespace().collect();
    let number = |word: &str| word.trim_matches(['(', ')', ',']).parse().ok();
    match words[..] {
        ["Enumerated", "nodes:", nodes] | ["Nodes", nodes] | ["Solving", "Nodes", ":", nodes, ..] => {
            (number(nodes), None)
        }
        ["Cbc0010I", "After", nodes, ..] => (number(nodes), None),
        ["Total", "iterations:", iterations] | ["LP", "iterations", iterations, ..] => {
            (None, number(iterations))
        }
        ["Explored", nodes, "nodes", iterations, ..] => (number(nodes), number(iterations)),
        [.., nodes, _, _, explored, _, _, _, _, _, _, iterations, _] if explored.ends_with('%') => {
            (number(nodes), number(iterations))
        }
        _ => (None, None),
    }
}

/// Takes any file with lines that hold `xN VALUE`, as those of CBC, HiGHS, SCIP and Gurobi do.
fn read_solution(text: &str, binaries: usize) -> Result<Answer, Halt> {
    let mut chosen = Vec::new();
    let mut has_values = false;
    // After the primal values HiGHS lists dual ones under the same names.
    for line in text.lines().take_while(|line| !line.starts_with("# Dual")) {
        let mut words = line.split([' ', '\t', '=', ',', ':']).filter(|word| !word.is_empty());
        let binary = words.find_map(|word| word.strip_prefix('x')?.parse::<u32>().ok());
        match binary.zip(words.find_map(|word| word.parse::<f64>().ok())) {
            Some((binary, _)) if binary as usize >= binaries => {
                return Err(Halt::Failed(format!(
                    "the solution file names x{binary}, which is not in the model"
                )));
            }
            Some((binary, value)) => {
                has_values = true;
                chosen.extend((value > 0.5).then_some(binary));
            }
            None if has_values => {}
            None => match line.to_ascii_lowercase() {
                status if status.contains("infeasible") => return Ok(None),
                status
                    if status.contains("no integer") || status.contains("limit") && !text.contains('x') =>
                {
                    return Err(Halt::GaveUp(format!("the MILP solver stopped: {}", excerpt(line.trim()))));
                }
                _ => {}
            },
        }
    }
    if !has_values && !text.to_ascii_lowercase().contains("optimal") {
        return Err(Halt::Failed(
            "the solution file holds neither values such as `x12 1` nor `infeasible`".to_owned(),
        ));
    }
    chosen.sort_unstable();
    chosen.dedup();
    Ok(Some(chosen))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_solution_files_of_four_solvers_are_read() {
        let files = [
            "Optimal - objective value 0\n  0 x0  0  1\n  1 x1  1  0\n  2 x3  0.9999999  0\n",
            "Model status\nOptimal\n\n# Columns 4\nx0 0\nx1 1\nx3 1\n# Rows 1\nc0 1\n# Dual solution values\nx0 1\n",
            "solution status: optimal solution found\nobjective value: 0\nx3  1 \t(obj:0)\nx1  1 \t(obj:0)\n",
            "# Objective value = 0\nx0 -0\nx1 1\nx2 1e-9\nx3 1\n",
        ];
        for text in files {
            assert_eq!(read_solution(text, 4), Ok(Some(vec![1, 3])), "{text}");
        }
    }

    #[test]
    fn only_a_stated_infeasibility_is_a_proof() {
        assert_eq!(read_solution("Integer infeasible - objective value 0\n 0 x0 0.6 0\n", 4), Ok(None));
        assert_eq!(read_solution("Model status\nInfeasible\n", 4), Ok(None));
        let stopped = "Stopped on time (no integer solution - continuous used)\n 0 x0 0.6 0\n";
        assert!(matches!(read_solution(stopped, 4), Err(Halt::GaveUp(_))));
        for text in ["", "hello", "x9 1"] {
            assert!(matches!(read_solution(text, 4), Err(Halt::Failed(_))), "{text}");
        }
    }

    #[test]
    fn effort_is_read_from_the_logs() {
        assert_eq!(effort_in("Enumerated nodes:      12"), (Some(12), None));
        assert_eq!(effort_in("  LP iterations     345 (total)"), (None, Some(345)));
        assert_eq!(effort_in("Explored 7 nodes (90 simplex iterations) in 0.1 seconds"), (Some(7), Some(90)));
        assert_eq!(effort_in(" T  31  2  9  4.50%  0  inf  inf  1  2  3  800  5.0s"), (Some(31), Some(800)));
    }
}
