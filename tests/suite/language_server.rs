//! `saddle lsp`, over its real standard streams.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value as Json, json};

use crate::support::{Run, Sandbox};

struct Editor {
    server: Child,
    answers: BufReader<ChildStdout>,
    uri: String,
}

impl Editor {
    fn open(sandbox: &Sandbox, text: &str) -> Self {
        Self::with_capabilities(json!({}), sandbox, text)
    }

    fn with_capabilities(capabilities: Json, sandbox: &Sandbox, text: &str) -> Self {
        let mut server = sandbox
            .command(&["lsp", "--stdio", "--clientProcessId=1"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let uri = format!("file://{}/%D0%B8%D0%B3%D1%80%D0%B0.game", sandbox.path().display());
        let mut editor =
            Self { answers: BufReader::new(server.stdout.take().unwrap()), server, uri };
        assert_eq!(
            editor.request("initialize", json!({"capabilities": capabilities}))["capabilities"]["hoverProvider"],
            true
        );
        editor.send(json!({"method": "initialized", "params": {}}));
        let opened = json!({"textDocument": {"uri": editor.uri, "version": 1, "text": text}});
        editor.send(json!({"method": "textDocument/didOpen", "params": opened}));
        editor
    }

    fn send(&mut self, mut message: Json) {
        message["jsonrpc"] = json!("2.0");
        write!(
            self.server.stdin.as_mut().unwrap(),
            "Content-Length: {}\r\n\r\n{message}",
            message.to_string().len()
        )
        .unwrap();
    }

    fn receive(&mut self, is_wanted: impl Fn(&Json) -> bool) -> Json {
        loop {
            let header = Vec::from_iter(
                self.answers
                    .by_ref()
                    .lines()
                    .map(Result::unwrap)
                    .take_while(|line| !line.is_empty()),
            );
            let mut body =
                vec![0; header[0].trim_start_matches("Content-Length: ").parse().unwrap()];
            self.answers.read_exact(&mut body).unwrap();
            if let Some(message) = Some(serde_json::from_slice(&body).unwrap()).filter(&is_wanted) {
                return message;
            }
        }
    }

    fn request(&mut self, method: &str, parameters: Json) -> Json {
        self.send(json!({"id": method, "method": method, "params": parameters}));
        self.receive(|message| message["id"] == method)["result"].take()
    }

    fn ask(&mut self, method: &str, line: u32, character: u32) -> Json {
        let position = json!({"line": line, "character": character});
        let place = json!({"textDocument": {"uri": self.uri}, "position": position});
        self.request(&format!("textDocument/{method}"), place)
    }

    fn diagnostics(&mut self, version: u32) -> Json {
        self.receive(|message| message["params"]["version"] == version)["params"]["diagnostics"]
            .take()
    }

    fn change(&mut self, version: u32, text: &str) {
        let document = json!({"uri": self.uri, "version": version});
        let change = json!({"textDocument": document, "contentChanges": [{"text": text}]});
        self.send(json!({"method": "textDocument/didChange", "params": change}));
    }

    fn close(mut self) {
        self.request("shutdown", Json::Null);
        self.send(json!({"method": "exit"}));
        assert!(self.server.wait().unwrap().success());
    }
}

fn range(line: u32, from: u32, to: u32) -> Json {
    json!({"start": {"line": line, "character": from}, "end": {"line": line, "character": to}})
}

#[test]
fn diagnostics_follow_the_typing_and_nothing_is_written() {
    let sandbox = Sandbox::new();
    let mut editor = Editor::open(&sandbox, "save(1, \"x.json\")\r\n[\"🎲é\", цена]");
    let found = editor.diagnostics(1);
    assert_eq!((&found[0]["code"], &found[0]["range"]), (&json!("E201"), &range(1, 8, 12)));
    editor.change(2, "for n in 1..10^15 { let _m = n }");
    let found = editor.diagnostics(2);
    assert_eq!((&found[0]["code"], &found[0]["severity"]), (&json!("E503"), &json!(3)));
    editor.change(3, "1");
    assert_eq!(editor.diagnostics(3), json!([]));
    editor.close();
    assert_eq!(std::fs::read_dir(sandbox.path()).unwrap().count(), 0);
}

#[test]
fn questions_about_a_place_are_answered() {
    let sandbox = Sandbox::new().with("lib.game", "\n# What a unit costs.\nlet price = 5");
    let mut editor = Editor::open(
        &sandbox,
        "import \"lib.game\" as old\nfn f(шаг) = [\"🎲\", шаг,old.price]\nnash([[1]])\n",
    );
    assert_eq!(
        editor.ask("definition", 1, 20),
        json!({"uri": editor.uri, "range": range(1, 5, 8)})
    );
    let imported = editor.ask("definition", 1, 29);
    assert!(
        imported["uri"].as_str().unwrap().ends_with("/lib.game")
            && imported["range"] == range(2, 4, 9),
        "{imported}"
    );
    assert!(editor.ask("hover", 1, 29).to_string().contains("What a unit costs."));
    assert!(editor.ask("hover", 2, 1).to_string().contains("nash(g, limit:)"));
    assert_eq!(editor.ask("completion", 1, 28), json!([{"label": "price", "kind": 6}]));
    assert!(
        ["шаг", "optimal", "assert"]
            .iter()
            .all(|name| editor.ask("completion", 2, 2).to_string().contains(name))
    );
    assert!(editor.ask("formatting", 0, 0)[0]["newText"].as_str().unwrap().contains("шаг, old"));
    assert_eq!(editor.ask("hover", 99, 99), Json::Null);
    editor.close();
}

#[test]
fn formatting_keeps_line_ends_and_the_mark() {
    for (text, tidy, end) in [
        ("1+1\r\n2\r\n", "1 + 1\r\n2\r\n", (2, 0)),
        ("1+1\r2", "1 + 1\r2\r", (1, 1)),
        ("\u{FEFF}1+1", "\u{FEFF}1 + 1\n", (0, 4)),
    ] {
        let mut editor = Editor::open(&Sandbox::new(), text);
        let edit = editor.ask("formatting", 0, 0)[0].take();
        assert_eq!(edit["newText"], tidy);
        assert_eq!(edit["range"]["end"], json!({"line": end.0, "character": end.1}));
        editor.close();
    }
}

#[test]
fn hover_is_markdown_only_on_request() {
    for (formats, kind) in [
        (json!(null), "plaintext"),
        (json!(["plaintext", "markdown"]), "plaintext"),
        (json!(["html", "markdown"]), "markdown"),
    ] {
        let capabilities = json!({"textDocument": {"hover": {"contentFormat": formats}}});
        let mut editor = Editor::with_capabilities(capabilities, &Sandbox::new(), "nash([[1]])");
        let contents = editor.ask("hover", 0, 1)["contents"].take();
        assert_eq!(contents["kind"], kind);
        assert_eq!(contents["value"].as_str().unwrap().contains("```"), kind == "markdown");
        editor.close();
    }
}

#[test]
fn diagnostics_follow_a_sheet_on_the_disk_and_an_import_in_the_editor() {
    let sandbox = Sandbox::new().with("lib.game", "let hp = 5");
    let mut editor =
        Editor::open(&sandbox, "import \"lib.game\"\nassert load(\"u.csv\").pike.hp == hp");
    assert_eq!(editor.diagnostics(1)[0]["code"], "E104");
    let sandbox = sandbox.with("u.csv", "unit,hp\npike,5\n");
    while editor.diagnostics(1) != json!([]) {}
    let uri = format!("file:{}/lib.game", sandbox.path().display());
    let opened = json!({"textDocument": {"uri": uri, "version": 7, "text": "let hp = 6"}});
    editor.send(json!({"method": "textDocument/didOpen", "params": opened}));
    assert_eq!(editor.diagnostics(1)[0]["code"], "E306");
    editor.close();
}

#[cfg(unix)]
#[test]
fn a_definition_is_found_under_the_name_of_its_link() {
    let sandbox = Sandbox::new().with("real/lib.game", "let hp = 5").with("other/empty", "");
    std::os::unix::fs::symlink("real", sandbox.path().join("link")).unwrap();
    let mut editor = Editor::open(&sandbox, "import \"other/../link/lib.game\"\nhp");
    let uri = format!("file://{}/link/lib.game", sandbox.path().display());
    assert_eq!(editor.ask("definition", 1, 0)["uri"], uri);
    editor.close();
}

#[test]
fn each_wrong_message_gets_the_protocols_error() {
    let request = |method| json!({"id": 1, "method": method}).to_string();
    let (bodies, codes): (Vec<_>, Vec<_>) = [
        (request("shutdown"), json!(-32002)),
        (request("initialize"), json!(null)),
        (request("initialize"), json!(-32600)),
        ("{oops".into(), json!(-32700)),
        ("[]".into(), json!(-32600)),
        (request("unheard"), json!(-32601)),
        (request("textDocument/hover"), json!(-32602)),
        (request("shutdown"), json!(null)),
        (request("textDocument/formatting"), json!(-32600)),
    ]
    .into_iter()
    .unzip();
    let framed = bodies.iter().map(|body| format!("Content-Length: {}\r\n\r\n{body}", body.len()));
    let serve = |input: &str| Run::of(Sandbox::new().command(&["lsp"]), input);
    let run = serve(&String::from_iter(framed));
    let answers =
        run.printed().split("Content-Length").filter_map(|text| text.split_once("\r\n\r\n"));
    let code = |(_, body)| serde_json::from_str::<Json>(body).unwrap()["error"]["code"].clone();
    assert_eq!(Vec::from_iter(answers.map(code)), codes);
    serve("Length: 2\r\n\r\n{}").assert_ends(1, "no Content-Length");
    serve("Content-Length: 99999999999999\r\n\r\n{}").assert_ends(1, "shorter");
}
