use std::io::{self, Write};
use std::thread;
use std::time::Duration;

use crate::process::{exit, exit_with_message};

fn write_line(mut stream: impl Write, name: &str, line: &str) {
    if let Err(error) = stream.write_all([line, "\n"].concat().as_bytes()).and_then(|()| stream.flush()) {
        if error.kind() == io::ErrorKind::BrokenPipe {
            exit(1);
        }
        exit_with_message(&format!("error: cannot write to {name}: {error}"), 1);
    }
}

pub fn print_line(line: &str) {
    write_line(io::stdout().lock(), "stdout", line);
}

pub fn print_error_line(line: &str) {
    write_line(io::stderr().lock(), "stderr", line);
}

/// A native program keeps no evidence.
#[inline]
pub fn task_event(_task: i64, _kind: i64, _span: i64) {}

pub fn pause(microseconds: i64) {
    thread::sleep(Duration::from_micros(microseconds.max(0) as u64));
}
