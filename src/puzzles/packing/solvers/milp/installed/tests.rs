//! What the known programs write, cut down to the lines that matter, and what is made of it.

use super::*;
use crate::puzzles::packing::solvers::milp::effort::MilpEffort;
use crate::puzzles::packing::solvers::milp::model::{Constraint, Relation};

/// Four binaries, of which x1 and x3 must be 1.
fn model() -> Model {
    let terms = vec![(0, -1), (1, 1), (2, -1), (3, 1)];
    let constraint = Constraint { name: "c".to_owned(), terms, relation: Relation::Exactly, bound: 2 };
    Model { binaries: 4, constraints: vec![constraint] }
}

/// The verdict on a program that ran for a second.
fn verdict(file: Option<&str>, log_text: &str, has_succeeded: bool) -> Result<Feasibility, Halt> {
    let mut log = SolverLog::default();
    log_text.lines().for_each(|line| log.read_line(line));
    let file = file.map(|text| SolutionFile::parse(text, 4)).transpose().map_err(Halt::Failed)?;
    conclude(
        &model(),
        file,
        ProgramEnd { log, has_succeeded, description: "it ended".to_owned(), seconds: 1.0 },
    )
}

fn glpk_file(status: &str, value: u8) -> String {
    format!(
        "Problem:\nRows:       1\nColumns:    4 (4 integer, 4 binary)\nStatus:     {status}\n\
         Objective:  obj = 0 (MINimum)\n\n\
         No. Column name       Activity     Lower bound   Upper bound\n\
         1 x0           *              0             0             1\n\
         2 x3           *              {value}             0             1\n\
         3 x1           *              {value}             0             1\n\n\
         Integer feasibility conditions:\n        SOLUTION IS INFEASIBLE\n"
    )
}

fn cplex_file(status: &str) -> String {
    format!(
        r#"<?xml version = "1.0" encoding="UTF-8" standalone="yes"?>
<CPLEXSolution version="1.2">
 <header problemName="model.lp" solutionStatusString="{status}" primalFeasible="1"/>
 <quality maxIntInfeas="0" maxPrimalInfeas="0"/>
 <linearConstraints><constraint name="c" index="0" slack="0"/></linearConstraints>
 <variables>
  <variable name="x0" index="0" value="-0"/>
  <variable name="x2" index="1" value="0"/>
  <variable name="x1" index="2" value="0.99999999999999978"/>
  <variable name="x3" index="3" value="1"/>
 </variables>
</CPLEXSolution>"#
    )
}

#[test]
fn the_solutions_of_six_solvers_are_read() {
    let files = [
        "Optimal - objective value 0\n  0 x0  0  1\n  1 x1  1  0\n  2 x3  0.9999999  0\n",
        "Model status\nOptimal\n\n# Columns 4\nx0 0\nx1 1\nx3 1\n# Rows 1\nc0 1\n# Dual solution values\nx0 1\n",
        "solution status: optimal solution found\nobjective value: 0\nx3  1 \t(obj:0)\nx1  1 \t(obj:0)\n",
        "# Objective value = 0\nx0 -0\nx1 1\nx2 1e-9\nx3 1\n",
        &glpk_file("INTEGER OPTIMAL", 1),
        &cplex_file("integer optimal solution"),
        // A limit does not spoil a solution that was found before it.
        &glpk_file("INTEGER NON-OPTIMAL", 1),
        &cplex_file("time limit exceeded"),
    ];
    for text in files {
        assert_eq!(verdict(Some(text), "", true), Ok(Feasibility::Feasible(vec![1, 3])), "{text}");
    }
}

#[test]
fn a_stated_infeasibility_is_believed_if_the_program_ended_well() {
    let cases = [
        (Some("Integer infeasible - objective value 0\n 0 x0 0.6 0\n"), ""),
        (Some("Integer infeasible - objective value 0\n"), "seconds was changed from 1e+100 to 60"),
        (Some("Model status\nInfeasible\n\n# Primal solution values\nNone\n"), ""),
        (Some("solution status: infeasible\nno solution available\n"), ""),
        (Some(&glpk_file("INTEGER EMPTY", 0)), "PROBLEM HAS NO INTEGER FEASIBLE SOLUTION"),
        (None, "Model is infeasible\nWarning: unable to write requested result file 'solution.sol'"),
        (None, "MIP - Integer infeasible.\nCPLEX Error  1217: No solution exists.\nNo file written."),
    ];
    for (file, log) in cases {
        assert_eq!(verdict(file, log, true), Ok(Feasibility::Infeasible), "{file:?} {log}");
        assert!(matches!(verdict(file, log, false), Err(Halt::Failed(_))), "{file:?} {log}");
    }
}

#[test]
fn a_programs_own_limit_proves_nothing_and_is_no_fault() {
    let cases = [
        (Some("Stopped on time (no integer solution - continuous used)\n 0 x0 0.6 0\n"), ""),
        (Some("Stopped on iterations - objective value 0\n 0 x0 0.6 0\n"), ""),
        (Some("Integer infeasible - objective value 0\n"), "seconds was changed from 1e+100 to 1"),
        (Some("Integer infeasible - objective value 0\n"), "Result - Stopped on time limit"),
        (Some("Model status\nTime limit reached\n\n# Primal solution values\nInfeasible\nx0 0.6\n"), ""),
        (Some("solution status: node limit reached\nno solution available\n"), ""),
        (Some(&glpk_file("INTEGER UNDEFINED", 0)), ""),
        (None, "Solution count 0\nTime limit reached\nBest objective -, best bound 0"),
        (None, "MIP - Time limit exceeded, no integer solution.\nCPLEX Error  1217: No solution exists."),
    ];
    for (file, log) in cases {
        assert!(matches!(verdict(file, log, true), Err(Halt::GaveUp(_))), "{file:?} {log}");
    }

    let highs_at_its_limit = verdict(Some("Model status\nTime limit reached\n"), "", false);
    assert!(matches!(highs_at_its_limit, Err(Halt::GaveUp(_))));
}

#[test]
fn anything_else_is_a_failure_with_its_cause() {
    let cases = [
        (Some(""), "", "holds neither"),
        (Some("hello"), "", "holds neither"),
        (Some("x9 1"), "", "x9, which is not in the model"),
        (Some("<CPLEXSolution>"), "", "XML is damaged"),
        (Some("Model status\nSolve error\n# Primal solution values\nInfeasible\n"), "", "holds neither"),
        (Some("c Status:     INTEGER OPTIMAL\ns mip 1 4 o 0\nj 1 1\n"), "", "use `--output`"),
        (None, "CPLEX Error  1016: Community Edition. Problem size limits exceeded.", "Community Edition"),
    ];
    for (file, log, expected) in cases {
        let end = verdict(file, log, true);
        assert!(matches!(&end, Err(Halt::Failed(cause)) if cause.contains(expected)), "{end:?}");
    }
}

#[test]
fn cbcs_time_limit_is_found_among_its_arguments() {
    for (text, limit) in [
        ("cbc m sec 0.5 solve", Some(0.5)),
        ("cbc m -Seconds=7 solve", Some(7.0)),
        ("cbc m sec 1 sec 2 solve", Some(2.0)),
        ("cbc m sections 3 s 4 solve", None),
    ] {
        assert_eq!(cbc_time_limit(&SolverCommand::parse(text).unwrap().arguments), limit, "{text}");
    }
}

#[test]
fn effort_is_read_from_the_logs() {
    for (line, nodes, iterations) in [
        ("Enumerated nodes:      12", Some(12), None),
        ("  LP iterations     345 (total)", None, Some(345)),
        (" T  31  2  9  4.50%  0  inf  inf  1  2  3  800  5.0s", Some(31), Some(800)),
        ("+ 18411: mip =     not found yet >=   0.000000000e+00        (4047; 996)", Some(996), Some(18_411)),
        ("+184110: mip =     not found yet >=     tree is empty        (0; 7)", Some(7), Some(184_110)),
        ("  0.1s|     1 |     2 |   121 |     - |  6803k |   0 |  60 |    Inf | unknown", Some(1), Some(121)),
        ("Solving Nodes      : 46", Some(46), None),
        ("Explored 7 nodes (90 simplex iterations) in 0.1 seconds", Some(7), Some(90)),
        ("Solution time =  3.02 sec.  Iterations = 3767  Nodes = 117 (48)", Some(117), Some(3767)),
        ("Thread count was 1 (of 2 available processors)", None, None),
    ] {
        assert_eq!(log::effort_in(line), MilpEffort { nodes, iterations }, "{line}");
    }
}
