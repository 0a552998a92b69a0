//! Tables of what the rules make of an object, run in process. tests/suite shows that each interface gives the same.

mod catalogs;
mod images;
mod support;
mod templates;
mod undeclared;
