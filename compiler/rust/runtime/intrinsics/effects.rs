use std::io::{self, Write};

use crate::process::exit_with_message;

pub fn print_line(line: &str) {
    let mut out = io::stdout().lock();
    if let Err(error) = out.write_all([line, "\n"].concat().as_bytes()).and_then(|()| out.flush()) {
        exit_with_message(&format!("error: cannot write to stdout: {error}"), 1);
    }
}
