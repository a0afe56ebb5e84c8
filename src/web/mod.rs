//! The playground's side of the interpreter. It answers the requests of `page/protocol.ts`.

mod bridge;
mod editing;
mod files;
mod limits;
mod offsets;
mod playing;
mod recorder;
mod workspace;

use serde_json::{Value as Json, json};

use playing::OpenGame;
use workspace::Workspace;

/// What a worker keeps between requests.
#[derive(Default)]
struct Engine {
    workspace: Option<Workspace>,
    game: Option<OpenGame>,
}

fn text<'a>(request: &'a Json, field: &str) -> &'a str {
    request[field].as_str().unwrap_or("")
}

impl Engine {
    fn answer(&mut self, request: &Json) -> Json {
        limits::allow(request["seconds"].as_f64());
        let (name, source) = (text(request, "name"), text(request, "source"));
        let offset = || offsets::byte_at(source, request["offset"].as_u64().unwrap_or(0) as usize);
        let workspace = self.workspace.as_ref();
        match text(request, "kind") {
            "shades" => editing::shades(source),
            "format" => editing::format(source),
            "hover" => editing::hover(workspace, source, offset()),
            "complete" => editing::complete(workspace, source, offset()),
            "loader" => json!(Workspace::loader(name)),
            "run" => {
                // The last run must not count against this one's memory.
                self.workspace = None;
                self.workspace.insert(Workspace::default()).run(name, source)
            }
            "ask" => {
                self.workspace.take_if(|workspace| workspace.source != source);
                let workspace =
                    self.workspace.get_or_insert_with(|| Workspace::with_definitions(name, source));
                workspace.ask(text(request, "entry"))
            }
            "play" => {
                let game =
                    self.game.insert(OpenGame::new(Workspace::with_definitions(name, source)));
                game.start(request)
            }
            "move" => json!(self.game.as_mut().map(|game| game.answer(text(request, "line")))),
            _ => Json::Null,
        }
    }
}
