//! Tests of the help texts, and of the errors for wrong arguments.

use crate::harness::{gloamrun, run};

#[test]
fn every_command_has_help_with_an_example() {
    let commands = "play,serve,admin,admin ban,admin restore,admin reload,copy-database,bots,\
                    nettest,proxy,forge,";
    for command in commands.split(',') {
        let help = run(&mut gloamrun(&format!("{command} --help")));
        assert_eq!(help.status, Some(0));
        let (_, examples) = help.stdout.split_once("Example").unwrap();
        assert!(examples.contains(&format!("gloamrun {command}")), "{help:#?}");
    }
}

#[test]
fn a_wrong_call_exits_with_2_and_names_the_word_at_fault() {
    for (words, complaint) in [
        ("dance", "dance"),
        ("bots", "<ADDR>"),
        ("bots localhost:port", "\"port\" is not a port"),
        ("play localhost#abc", "\"abc\" is not a fingerprint"),
        ("play --mode chess", "no mode \"chess\""),
        ("bots localhost --count 0", "--count"),
        ("serve --listen nowhere", "such as 127.0.0.1:7733"),
        ("serve --round-seconds 0", "--round-seconds"),
        ("serve --map-tiles 100000", "--map-tiles"),
        ("serve --fill 17", "--fill"),
        ("nettest --lag wifi,los=5%", "\"los\" is not a setting"),
        ("nettest --scenario dance", "no scenario \"dance\""),
        ("nettest --sweep loss=1%,lots", "\"lots\" is not a value"),
        ("nettest --fail-if speed>1", "\"speed\" is not a figure"),
        ("proxy --listen 127.0.0.1:0", "--to"),
        ("forge --config a.toml --max-answer-tokens 49", "--max-answer-tokens"),
        ("forge --config a.toml --token-limit-field tokens", "choose max_completion_tokens or"),
        ("forge --config a.toml --reasoning-effort 3", "give one word"),
    ] {
        run(&mut gloamrun(words)).assert_fails(2, complaint);
    }
    run(gloamrun("serve").env("GLOAMRUN_FILL", "many")).assert_fails(2, "many");
    for (filter, complaint) in [("degub", "\"degub\""), ("warn, gloam=loud", "\"gloam=loud\"")] {
        run(gloamrun("nettest").env("GLOAMRUN_LOG", filter)).assert_fails(2, complaint);
    }
}

#[cfg(not(feature = "gui"))]
#[test]
fn a_build_without_a_window_says_so() {
    run(&mut gloamrun("play")).assert_fails(1, "this build has no window");
}
