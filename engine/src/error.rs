//! The errors that keep a game from being shown.

/// Why the game cannot be shown. Each message says what to do about it.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "cannot open a window: {0}\nStart the game from a desktop session. On a machine without \
         one, install a virtual display (on Debian: sudo apt install xvfb libxkbcommon-x11-0 \
         libxcursor1 libxi6) and start the game with xvfb-run."
    )]
    NoDisplay(String),
    #[error(
        "found no usable GPU: {0}\nInstall a Vulkan driver, or one for OpenGL 3.3 (on Debian: sudo \
         apt install mesa-vulkan-drivers libvulkan1, which also works without a graphics card). On \
         Windows or macOS, update the graphics driver or the system."
    )]
    NoGpu(String),
    #[error("{0:?} in WGPU_BACKEND is not understood; write vulkan, dx12, metal or gl")]
    UnknownBackend(String),
    #[error("the GPU stopped working: {0}\nStart the game again.")]
    GpuLost(String),
}
