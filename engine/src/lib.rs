//! Window loop, renderer, input and sound. Knows no game.
