//! End-to-end tests of the real binary, linked as one program.
