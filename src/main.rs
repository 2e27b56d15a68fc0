fn main() -> std::process::ExitCode {
    regionsim::cli::main()
}
