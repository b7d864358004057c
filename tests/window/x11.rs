//! X11 requests for which xdotool has no command: closing a window, and using the clipboard.

use std::thread;

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    AtomEnum, ClientMessageEvent, ConnectionExt, CreateWindowAux, EventMask, PropMode,
    SELECTION_NOTIFY_EVENT, SelectionNotifyEvent, WindowClass,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;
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

/// Connects to a display, and makes the hidden window that the clipboard's protocol needs.
fn connect_with_window(display: &str) -> (RustConnection, u32) {
    let (server, screen) = connect(Some(display)).unwrap();
    let root = server.setup().roots[screen].root;
    let window = server.generate_id().unwrap();
    let options = CreateWindowAux::new();
    server
        .create_window(0, window, root, 0, 0, 1, 1, 0, WindowClass::INPUT_ONLY, 0, &options)
        .unwrap();
    (server, window)
}

/// Puts text on the clipboard, as a chat program would. A thread serves it until the display ends.
pub fn copy(display: &str, text: String) {
    let (server, window) = connect_with_window(display);
    let clipboard = atom(&server, "CLIPBOARD");
    server.set_selection_owner(window, clipboard, CURRENT_TIME).unwrap().check().unwrap();
    thread::spawn(move || {
        while let Ok(event) = server.wait_for_event() {
            let Event::SelectionRequest(request) = event else { continue };
            let answer = SelectionNotifyEvent {
                response_type: SELECTION_NOTIFY_EVENT,
                sequence: 0,
                time: request.time,
                requestor: request.requestor,
                selection: request.selection,
                target: request.target,
                property: request.property,
            };
            let SelectionNotifyEvent { requestor, property, target, .. } = answer;
            let bytes = text.as_bytes();
            server.change_property8(PropMode::REPLACE, requestor, property, target, bytes).unwrap();
            server.send_event(false, requestor, EventMask::NO_EVENT, answer).unwrap();
            server.flush().unwrap();
        }
    });
}

/// The clipboard's text, which is empty if nothing was copied.
pub fn paste(display: &str) -> String {
    let (server, window) = connect_with_window(display);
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
