fn main() -> std::process::ExitCode {
    saddlepoint::command_line()
}
