fn main() -> std::process::ExitCode {
    xqa::cli::main()
}
