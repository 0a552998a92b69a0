//! What `check` says of input that it did not look at, or could read in two ways.
