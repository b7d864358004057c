//! Tests the crash report in a process of its own, since a panic hook applies to the whole process.

use std::fs;
use std::io::Write;

use gloam_system::{LogTail, report_crashes, take_unseen_report};

#[test]
fn a_panic_leaves_a_report_and_the_next_start_hears_of_it_once() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(take_unseen_report(folder.path()), None);
    (0..50).for_each(|line| LogTail.write_all(format!("line {line}\n").as_bytes()).unwrap());
    let crash = report_crashes(folder.path(), "cave 1.2", || {
        assert!(std::thread::spawn(|| panic!("the cause")).join().is_err());
        panic!("what followed from it");
    });

    let path = take_unseen_report(folder.path()).unwrap();
    assert!(crash.is_err_and(|crash| crash.to_string().ends_with(path.to_str().unwrap())));
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&path.metadata().unwrap()) & 0o777, 0o600);
    let report = fs::read_to_string(path).unwrap();
    for part in ["cave 1.2 on ", "the cause", "write_report", "end:\nline 10\n", "line 49\n"] {
        assert!(report.contains(part), "{part} is not in {report}");
    }
    assert!(!report.contains("what followed"));
    assert_eq!(take_unseen_report(folder.path()), None);
}
