use crate::ServerAddress;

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
fn a_bad_address_names_the_part_at_fault() {
    for (typed, words) in [
        ("", "no host"),
        (":7733", "no host"),
        ("host:", "\"\" is not a port"),
        ("host:0", "\"0\" is not a port"),
        ("host:65536", "\"65536\" is not a port"),
        ("two words", "is not a host"),
        ("a\nb", "is not a host"),
        ("https://host", "is not a host"),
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
