//! Answers what toolkits ask of the accessibility bus, its launcher and its registry. xqa is their
//! only client, so it stands in for all three: no further daemon starts, and a message takes one hop.

use super::message::{self, Body, Message, field};
use super::peer::{OWN_NAME, Peer};

pub const ROOT: &str = "/org/a11y/atspi/accessible/root";

/// Qt's pop-ups are in no tree, and are known only by these events.
const EVENTS: &str = "Object:StateChanged:Showing";

/// `address` is that of the accessibility bus.
pub fn handle(peer: &mut Peer, message: Message, address: &str) {
    match message.kind {
        message::CALL => {
            let mut fields = vec![(field::SENDER, OWN_NAME)];
            fields.extend(
                (!message.sender.is_empty()).then_some((field::DESTINATION, &*message.sender)),
            );
            let body = answer(peer, &message, address);
            let kind = if body.is_some() { message::RETURN } else { message::ERROR };
            fields.extend(
                body.is_none()
                    .then_some((field::ERROR_NAME, "org.freedesktop.DBus.Error.UnknownMethod")),
            );
            peer.send(kind, message.serial, &fields, &body.unwrap_or_default());
            match &*message.member {
                "GetRegisteredEvents" => stop_listening(peer),
                "Embed" => announce_reader(peer),
                _ => {}
            }
        }
        message::SIGNAL if message.member == "StateChanged" => {
            let mut values = message.values();
            if values.text() == Some("showing") {
                peer.shown.retain(|path| *path != message.path);
                peer.shown.extend((values.number() == Some(1)).then(|| message.path.clone()));
            }
        }
        message::RETURN | message::ERROR => _ = peer.replies.insert(message.reply_to, message),
        _ => {}
    }
}

fn answer(peer: &Peer, call: &Message, address: &str) -> Option<Body> {
    Some(match &*call.member {
        "Hello" => Body::of("s").text(":1.1"),
        "GetNameOwner" => Body::of("s").text(OWN_NAME),
        "GetAddress" => Body::of("s").text(address),
        "AddMatch" | "RemoveMatch" | "Unembed" | "Set" => Body::default(),
        "NameHasOwner" => Body::of("b").number(1),
        "StartServiceByName" => Body::of("u").number(2),
        // Whether accessibility is on.
        "Get" => Body::of("v").signature("b").number(1),
        "Embed" => Body::of("(so)").text(OWN_NAME).text(ROOT),
        "GetRegisteredEvents" if peer.has_listed_listeners => {
            Body::of("a(ss)").structures(|none| none)
        }
        "GetRegisteredEvents" => {
            Body::of("a(ss)").structures(|all| all.text(OWN_NAME).text(EVENTS))
        }
        "GetKeystrokeListeners" => Body::of("a(souua(iisi)u(bbb))").structures(|none| none),
        "GetDeviceEventListeners" => Body::of("a(sou)").structures(|none| none),
        "NotifyListenersSync" => Body::of("b").number(0),
        _ => return None,
    })
}

/// While anyone listens, Qt holds each key back until the registry has seen it. Once nobody does it
/// stops that, but goes on sending the events.
fn stop_listening(peer: &mut Peer) {
    if !std::mem::replace(&mut peer.has_listed_listeners, true) {
        let fields = [
            (field::PATH, "/org/a11y/atspi/registry"),
            (field::INTERFACE, "org.a11y.atspi.Registry"),
            (field::MEMBER, "EventListenerDeregistered"),
            (field::SENDER, OWN_NAME),
        ];
        peer.send(message::SIGNAL, 0, &fields, &Body::of("ss").text(OWN_NAME).text(EVENTS));
    }
}

/// Chromium and Electron describe their pages only once they are asked what a screen reader asks.
/// That is done as they come, so that a page is ready by the first step that names a part of it.
fn announce_reader(peer: &mut Peer) {
    peer.call(":1.1", ROOT, ["org.a11y.atspi.Accessible", "GetRelationSet"], &Body::default());
}
