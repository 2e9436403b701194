//! The command line, which lives in `app/cli`.

fn main() -> std::process::ExitCode {
    pong_lab::app::cli::main()
}
