//! The MILP solvers that are known by name, and how each is started.
//!
//! Each runs in the folder that holds the model, so that its log files go away with the folder and
//! no path needs quoting.

use crate::capabilities::ModelFormat;

/// The file that HiGHS takes its options from. Not every version takes them as arguments.
pub(super) const HIGHS_OPTIONS_FILE: &str = "highs.options";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in super::super) enum KnownProgram {
    Cbc,
    Highs,
    Glpk,
    Scip,
    Gurobi,
    Cplex,
}

impl KnownProgram {
    /// Its command line, with the placeholders that the `command` setting may hold.
    pub(super) fn command(self, format: ModelFormat, threads: usize) -> &'static str {
        match self {
            // To CBC, `threads 1` means a second thread that does all the work.
            Self::Cbc if threads == 1 => {
                "cbc {model} randomSeed {seed} randomCbcSeed {seed} solve solution {solution}"
            }
            Self::Cbc => {
                "cbc {model} randomSeed {seed} randomCbcSeed {seed} threads {threads} solve solution {solution}"
            }
            Self::Highs => {
                "highs --model_file {model} --solution_file {solution} --options_file highs.options"
            }
            // GLPK has one thread, and its search takes no seed.
            Self::Glpk => match format {
                ModelFormat::Lp => "glpsol --lp {model} --output {solution}",
                ModelFormat::Mps => "glpsol --freemps {model} --output {solution}",
            },
            // Only some builds of SCIP can search on several threads, and the others fail if asked to.
            Self::Scip => {
                "scip -c 'set randomization randomseedshift {seed}' \
                 -c 'read {model}' -c optimize -c 'write solution {solution}' -c quit"
            }
            Self::Gurobi => "gurobi_cl Seed={seed} Threads={threads} ResultFile={solution} {model}",
            Self::Cplex => {
                "cplex -c 'set randomseed {seed}' 'set threads {threads}' \
                 'read {model}' optimize 'write {solution}' quit"
            }
        }
    }

    pub(super) fn uses_threads(self) -> bool {
        !matches!(self, Self::Glpk | Self::Scip)
    }

    /// What to do if it is missing.
    pub(super) fn advice(self) -> &'static str {
        match self {
            Self::Cbc => {
                "Install it with `sudo apt install coinor-cbc`, `brew install cbc` or `conda install -c conda-forge coin-or-cbc`"
            }
            Self::Highs => {
                "Install it with `conda install -c conda-forge highs` or `brew install highs`, or from highs.dev"
            }
            Self::Glpk => {
                "Install it with `sudo apt install glpk-utils` or `conda install -c conda-forge glpk`"
            }
            Self::Scip => "Install it with `conda install -c conda-forge scip`, or from scipopt.org",
            Self::Gurobi => "Install Gurobi Optimizer, and put its `bin` folder on the PATH",
            Self::Cplex => {
                "Install IBM ILOG CPLEX, and put the folder of its Interactive Optimizer on the PATH"
            }
        }
    }
}
