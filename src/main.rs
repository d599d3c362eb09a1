//! The `gridrush` command.

fn main() -> std::process::ExitCode {
    gridrush::cli::main()
}
