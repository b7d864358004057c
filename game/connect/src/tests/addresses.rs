//! Tests the parsing of addresses and invites.

use crate::{InviteSecret, ServerAddress, parse_socket};

const DIGITS: &str = "00112233445566778899aabbccddeeff00112233445566778899aabbccddeeff";

#[test]
fn addresses_have_one_spelling() {
    for (typed, spelling) in [
        ("Example.ORG", "example.org:7733"),
        (" localhost:80 \r\n", "localhost:80"),
        ("127.0.0.1", "127.0.0.1:7733"),
        ("0.0.0.0:9", "localhost:9"),
        ("[::]:9", "localhost:9"),
        ("[::1]", "[::1]:7733"),
        ("::1", "[::1]:7733"),
        ("2001:db8::7733", "[2001:db8::7733]:7733"),
        ("[::1:7733]", "[::1:7733]:7733"),
        ("[2001:DB8:0::1]:9", "[2001:db8::1]:9"),
        ("[fe80::1%2]:9", "[fe80::1%2]:9"),
        (&format!("a:1 # {}", DIGITS.to_uppercase()), &format!("a:1#{DIGITS}")),
        (&format!("[::1]#00:11:{}", &DIGITS[4..]), &format!("[::1]:7733#{DIGITS}")),
    ] {
        let address: ServerAddress = typed.parse().unwrap();
        assert_eq!(address.to_string(), spelling);
        assert_eq!(spelling.parse::<ServerAddress>().unwrap(), address);
    }
}

#[test]
fn the_error_for_a_bad_address_names_the_part_at_fault() {
    for (typed, words) in [
        ("", "no host: write host[:port][#fingerprint], such as localhost:7733"),
        (":7733", "no host"),
        ("host:", "\"\" is not a port"),
        ("host:0", "\"0\" is not a port"),
        ("host:65536", "\"65536\" is not a port"),
        ("two words", "is not a host"),
        ("a\nb", "is not a host"),
        ("https://host/join?a=1", "remove \"/join?a=1\""),
        ("ada@host:1", "remove \"ada@\""),
        ("come to udp://host", "remove \"come to udp://\""),
        ("host 7733", "a colon between the host and the port: host:7733"),
        ("höhle.example", "xn--"),
        ("udp://", "no host"),
        ("[::1", "is not a host"),
        ("[host]:1", "is not a host"),
        (&"a".repeat(254), "is not a host"),
        ("host#", "is not a fingerprint"),
        ("host#abcd", "\"abcd\" is not a fingerprint"),
    ] {
        let error = typed.parse::<ServerAddress>().unwrap_err().to_string();
        assert!(error.contains(words), "{typed:?}: {error}");
    }
}

#[test]
fn what_people_paste_works_to_dial_and_to_listen() {
    // In each of these, `@` stands for the address.
    for pasted in [
        "udp://@",
        "QUIC://@/",
        "http://@/",
        "@/udp",
        "<@>",
        "`@`.",
        "“@”,",
        "@.",
        "\u{FEFF}\u{202A}@\u{202C}\u{200B}\r\n",
        "players join at @",
        "gloamrun play '@'",
    ] {
        for plain in ["cave.example:7", "[::1]:7", "192.0.2.1", &format!("cave:7#{DIGITS}")] {
            // A path may not follow a fingerprint, just as it may not follow a URL's fragment.
            if !(plain.contains('#') && pasted.contains("@/")) {
                let address = pasted.replace('@', plain).parse::<ServerAddress>();
                assert_eq!(address.unwrap(), plain.parse().unwrap(), "{pasted}");
            }
        }
        let socket = parse_socket(&pasted.replace('@', "LocalHost:0"));
        assert_eq!(socket.unwrap().to_string(), "127.0.0.1:0");
    }
    for (pasted, spelling) in [
        (format!("udp://cave：7/#{DIGITS}"), format!("cave:7#{DIGITS}")),
        ("cave.example.".into(), "cave.example.:7733".into()),
        ("cave : 7".into(), "cave:7".into()),
    ] {
        assert_eq!(pasted.parse::<ServerAddress>().unwrap().to_string(), spelling);
    }
}

#[test]
fn an_ipv6_address_and_a_port_without_brackets_are_refused_with_the_way_to_write_them() {
    for (typed, written) in [
        ("::1:7733", "[::1]:7733"),
        (":::7733", "[::]:7733"),
        ("udp://2001:db8::7:50000/", "[2001:db8::7]:50000"),
        ("2001:db8:1:2:3:4:5:6:7733", "[2001:db8:1:2:3:4:5:6]:7733"),
        ("fe80::1%2:7733", "[fe80::1%2]:7733"),
    ] {
        let pinned = format!("{typed}#{DIGITS}");
        let errors = [
            typed.parse::<ServerAddress>().unwrap_err(),
            pinned.parse::<ServerAddress>().unwrap_err(),
            parse_socket(typed).unwrap_err(),
        ];
        for error in errors.map(|error| error.to_string()) {
            assert!(error.contains("brackets") && error.ends_with(written), "{typed}: {error}");
        }
    }
}

#[test]
fn an_invite_keeps_its_secret_through_a_paste_and_out_of_all_other_text() {
    let plain = format!("192.0.2.1:7#{DIGITS}");
    let secret = InviteSecret::random();
    let invite = format!("{plain}+{}", secret.reveal());
    let address: ServerAddress = format!("“{invite}”.").parse().unwrap();
    assert_eq!(address.secret, Some(secret));
    assert_eq!(address.to_invite(), invite);
    assert_eq!(address.to_string(), plain);
    assert!(!format!("{address:?}").contains(&secret.reveal()));

    let error = invite[..invite.len() - 1].parse::<ServerAddress>().unwrap_err().to_string();
    assert!(error.contains("cut short") && !error.contains(&secret.reveal()[..8]), "{error}");
    let unpinned = format!("192.0.2.1:7+{}", secret.reveal());
    assert!(unpinned.parse::<ServerAddress>().is_err());
}

#[test]
fn an_invite_names_its_hub_even_when_a_chat_has_wrapped_it() {
    let secret = InviteSecret::random();
    let plain = format!("192.168.1.7:7733#{DIGITS}@[2001:db8::1]:7735");
    let invite = format!("{plain}+{}", secret.reveal());
    let keys_start = invite.find('#').unwrap() + 1;
    for wrap_at in keys_start..invite.len() {
        let (before, after) = invite.split_at(wrap_at);
        let address: ServerAddress = format!("<{before}\r\n{after}>").parse().unwrap();
        assert_eq!((address.to_invite(), address.to_string()), (invite.clone(), plain.clone()));
    }
    let listed: ServerAddress = format!("cave#{DIGITS}@Hub.example").parse().unwrap();
    assert_eq!(listed.hub.unwrap().to_string(), "hub.example:7735");

    let error = invite.parse::<crate::HubAddress>().unwrap_err().to_string();
    assert!(error.contains("an invite") && !error.contains(&secret.reveal()), "{error}");
}
