#[global_allocator]
static ALLOCATOR: saddlepoint::Allocator = saddlepoint::Allocator;

fn main() -> std::process::ExitCode {
    saddlepoint::command_line()
}
