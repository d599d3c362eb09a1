//! The `gridrush` command.

#[global_allocator]
static ALLOCATOR: gridrush::cli::Allocator = gridrush::cli::Allocator;

fn main() -> std::process::ExitCode {
    gridrush::cli::main()
}
