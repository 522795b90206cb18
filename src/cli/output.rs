//! Standard output, as the commands write to it.

use std::io::{self, Stdout, Write};

pub struct StandardOutput {
    stdout: Stdout,
    has_printed: bool,
}

impl StandardOutput {
    pub fn new() -> Self {
        Self { stdout: io::stdout(), has_printed: false }
    }

    pub fn has_printed(&self) -> bool {
        self.has_printed
    }
}

impl Write for StandardOutput {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.has_printed = true;
        self.stdout.write(bytes).map_err(named)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stdout.flush().map_err(named)
    }
}

fn named(error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot write to standard output: {error}"))
}
