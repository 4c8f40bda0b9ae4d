//! The `puzzlelab` program.

fn main() -> std::process::ExitCode {
    puzzlelab::main()
}
