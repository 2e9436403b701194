//! The command line, which lives in `cli`.

fn main() -> std::process::ExitCode {
    pong_lab::cli::main()
}
