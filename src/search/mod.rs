//! Search algorithms, one to a file. Each asks for its own narrow trait and knows no puzzle.
