//! End-to-end tests of the command line and the public API.

mod axes;
mod bench;
mod browser;
mod compare;
mod confined;
mod convert;
mod extract;
mod generate;
mod grids;
mod help;
mod judges;
mod king;
mod library;
mod list;
mod packages;
mod paths;
mod race;
mod released;
mod report;
mod show;
mod solve;
mod tutorial;
mod verify;

mod datasets;
mod packing;
mod workbench;
