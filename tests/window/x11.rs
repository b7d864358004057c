//! X11 requests for which xdotool has no command: closing a window, and reading the clipboard.

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    AtomEnum, ClientMessageEvent, ConnectionExt, CreateWindowAux, EventMask, WindowClass,
};
use x11rb::rust_connection::RustConnection;
use x11rb::{CURRENT_TIME, connect};

fn atom(server: &RustConnection, name: &str) -> u32 {
    server.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom
}

/// Asks a window to close, as the button in its title bar does.
pub fn ask_to_close(display: &str, window: u32) {
    let (server, _) = connect(Some(display)).unwrap();
    let request = [atom(&server, "WM_DELETE_WINDOW"), CURRENT_TIME, 0, 0, 0];
    let event = ClientMessageEvent::new(32, window, atom(&server, "WM_PROTOCOLS"), request);
    server.send_event(false, window, EventMask::NO_EVENT, event).unwrap().check().unwrap();
}

/// The clipboard's text, which is empty if nothing was copied.
pub fn paste(display: &str) -> String {
    let (server, screen) = connect(Some(display)).unwrap();
    let root = server.setup().roots[screen].root;
    let window = server.generate_id().unwrap();
    let options = CreateWindowAux::new();
    server
        .create_window(0, window, root, 0, 0, 1, 1, 0, WindowClass::INPUT_ONLY, 0, &options)
        .unwrap();
    let clipboard = atom(&server, "CLIPBOARD");
    let text = atom(&server, "UTF8_STRING");
    server
        .convert_selection(window, clipboard, text, clipboard, CURRENT_TIME)
        .unwrap()
        .check()
        .unwrap();
    while !matches!(server.wait_for_event().unwrap(), Event::SelectionNotify(_)) {}
    let property = server.get_property(false, window, clipboard, AtomEnum::ANY, 0, 1024).unwrap();
    String::from_utf8(property.reply().unwrap().value).unwrap()
}
