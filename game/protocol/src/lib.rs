//! Messages, and what each player may see.
