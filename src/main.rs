fn main() -> std::process::ExitCode {
    mirrorgate::run()
}
