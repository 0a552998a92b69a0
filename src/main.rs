//! The program `mirrorgate`.

fn main() -> std::process::ExitCode {
    mirrorgate::run()
}
