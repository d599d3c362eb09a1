//! The command line and the public API, as their users meet them.

mod axes;
mod bench;
mod browser;
mod compare;
mod confined;
mod convert;
mod generate;
mod help;
mod library;
mod list;
mod paths;
mod race;
mod released;
mod report;
mod show;
mod solve;
mod verify;

mod datasets;
mod workbench;
