//! JSON that is written as its items are found.

use std::cell::Cell;
use std::io::{self, Write};

use serde::{Serialize, Serializer};

/// Serialises as a list, taking each item only when it is written.
pub struct OneAtATime<I>(Cell<Option<I>>);

impl<I> OneAtATime<I> {
    pub fn new(items: I) -> OneAtATime<I> {
        OneAtATime(Cell::new(Some(items)))
    }
}

impl<I: Iterator<Item: Serialize>> Serialize for OneAtATime<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.take().into_iter().flatten())
    }
}

pub fn write_json(value: &impl serde::Serialize, out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, value)?;
    writeln!(out)
}
