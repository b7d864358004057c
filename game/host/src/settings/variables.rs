//! Detects a misspelling of one of the server's environment variables. To ignore such a variable
//! could start a server without its password.

const PREFIX: &str = "GLOAMRUN_";
/// A name of up to this length after the prefix may be only one typo away. Two typos would already
/// make another word, as they make PORT of CERT.
const SHORT_NAME_CHARS: usize = 5;

/// Refuses a variable whose name is one or two typos away from a name in `known`.
pub fn check_variable(name: &str, value: &str, known: &[&str]) -> Result<(), String> {
    // Kubernetes sets a variable such as GLOAMRUN_VPN_PORT=udp://10.0.0.1:7733 for each service.
    let is_service_link = name.ends_with("_PORT") && value.contains("://");
    let upper_case = name.to_uppercase();
    // Windows ignores the letter case of a variable's name.
    let as_looked_up = if cfg!(windows) { &upper_case } else { name };
    if is_service_link || known.contains(&as_looked_up) {
        return Ok(());
    }
    let typos = |known: &str| strsim::damerau_levenshtein(&upper_case, known);
    let is_near = |known: &&str| match known.strip_prefix(PREFIX) {
        Some(word) if word.len() <= SHORT_NAME_CHARS => typos(known) <= 1,
        Some(_) => typos(known) <= 2,
        None => false,
    };
    match known.iter().copied().filter(is_near).min_by_key(|known| typos(known)) {
        Some(meant) => Err(format!("the variable {name} is not known; write {meant}, or unset it")),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_near_miss_is_refused_and_the_variables_of_kubernetes_are_not() {
        let known = ["GLOAMRUN_PASSWORD", "GLOAMRUN_CERT", "GLOAMRUN_OPEN_PORT"];
        for name in ["GLOAMRUN_PASWORD", "GLOAMRUN_PASSWD", "GLOMRUN_PASSWORD"] {
            let refusal = check_variable(name, "hush", &known).unwrap_err();
            assert!(refusal.contains(name) && refusal.contains(known[0]), "{refusal}");
        }
        for (name, value) in [
            ("GLOAMRUN_PASSWORD", "hush"),
            ("GLOAMRUN_PORT", "7733"),
            ("GLOAMRUN_VPN_PORT", "udp://10.0.0.1:7733"),
            ("GLOAMRUN_SERVICE_HOST", "10.0.0.1"),
            ("GLOAMRUN_SERVICE_PORT", "7733"),
        ] {
            assert_eq!(check_variable(name, value, &known), Ok(()));
        }
    }
}
