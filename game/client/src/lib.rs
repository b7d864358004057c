//! A whole client without a window.
