/** The editor, with the services of the language server. */

import {
  acceptCompletion,
  autocompletion,
  type CompletionContext,
  type CompletionResult,
  closeBrackets,
  closeBracketsKeymap,
  closeCompletion,
  selectedCompletion,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, indentService } from "@codemirror/language";
import { lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, type Extension, Prec } from "@codemirror/state";
import {
  activateHover,
  EditorView,
  highlightActiveLine,
  highlightSpecialChars,
  hoverTooltip,
  keymap,
  lineNumbers,
  type Tooltip,
} from "@codemirror/view";
import { notify, rendered } from "./dom.ts";
import type { Engine } from "./engine.ts";
import { highlighting } from "./highlighting.ts";
import type { Mark } from "./protocol.ts";

const WORD = /[\p{L}\p{N}_]*$/u;

const language = EditorState.languageData.of(() => [
  { commentTokens: { line: "#" }, closeBrackets: { brackets: ["(", "[", "{", '"'] } },
]);

/** A new line is indented as the one before it, and further after an opening bracket. */
const indentation = indentService.of((context, position) => {
  const before = context.lineAt(position, -1).text;
  const opens = /[([{]\s*$/.test(before) && !/^\s*[)\]}]/.test(context.textAfterPos(position));
  return before.search(/\S|$/) + (opens ? context.unit : 0);
});

/** After a name that is complete already, Enter starts a new line. */
function dropSpentCompletion(view: EditorView): boolean {
  const { state } = view;
  const { head } = state.selection.main;
  const typed = WORD.exec(state.sliceDoc(state.doc.lineAt(head).from, head))?.[0];
  if (selectedCompletion(state)?.label === typed) closeCompletion(view);
  return false;
}

export class Editor {
  #view: EditorView;
  #extensions: Extension;
  #helper: Engine;
  #runner: Engine;

  /** `helper` never runs a program, so it answers at once while `runner` is busy. */
  constructor(parent: HTMLElement, helper: Engine, runner: Engine, onEdit: () => void) {
    this.#helper = helper;
    this.#runner = runner;
    const explain = (view: EditorView) => {
      activateHover(view, view.state.selection.main.head, 1);
      return true;
    };
    this.#extensions = [
      lineNumbers(),
      history(),
      highlightActiveLine(),
      highlightSpecialChars(),
      bracketMatching(),
      closeBrackets(),
      language,
      indentation,
      highlighting(helper),
      Prec.highest(keymap.of([{ key: "Enter", run: dropSpentCompletion }])),
      autocompletion({ override: [(context) => this.#complete(context)], icons: false }),
      hoverTooltip((_, offset) => this.#hover(offset), { hideOnChange: true }),
      keymap.of([
        // Tab otherwise leaves the editor, and the page handles Mod-Enter.
        { key: "Tab", run: acceptCompletion },
        { key: "Mod-Enter", run: () => true },
        { key: "F1", run: explain },
        ...closeBracketsKeymap,
        ...defaultKeymap,
        ...historyKeymap,
        ...searchKeymap,
        ...lintKeymap,
      ]),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "Program" }),
      EditorView.updateListener.of(({ docChanged }) => docChanged && onEdit()),
    ];
    this.#view = new EditorView({ parent });
  }

  get text(): string {
    return this.#view.state.doc.toString();
  }

  /** Starts afresh, so that undo cannot mix two programs. */
  open(doc: string): void {
    this.#view.setState(EditorState.create({ doc, extensions: this.#extensions }));
    this.#view.scrollDOM.scrollTo(0, 0);
  }

  mark(marks: Mark[]): void {
    this.#view.dispatch(setDiagnostics(this.#view.state, marks));
  }

  goTo(line: number): void {
    const { doc } = this.#view.state;
    const anchor = doc.line(Math.min(line, doc.lines)).from;
    this.#view.dispatch({ selection: { anchor }, scrollIntoView: true });
    this.#view.focus();
  }

  async format(): Promise<void> {
    const source = this.text;
    const { value: insert } = await this.#helper.ask("format", { source });
    if (insert === null) return notify("A program with a syntax error cannot be formatted.");
    if (insert === source) return notify("The program is formatted already.");
    if (source !== this.text) return;
    const anchor = Math.min(this.#view.state.selection.main.head, insert.length);
    this.#view.dispatch({ changes: { from: 0, to: source.length, insert }, selection: { anchor } });
  }

  /** Only the runner knows what the program defines. */
  get #adviser(): Engine {
    return this.#runner.isBusy ? this.#helper : this.#runner;
  }

  async #hover(offset: number): Promise<Tooltip | null> {
    const asked = this.#adviser.ask("hover", { source: this.text, offset });
    const html = (await asked.catch(() => undefined))?.value;
    if (!html) return null;
    const { from, to } = this.#view.state.wordAt(offset) ?? { from: offset, to: offset };
    return { pos: from, end: to, create: () => ({ dom: rendered(html) }) };
  }

  async #complete(context: CompletionContext): Promise<CompletionResult | null> {
    const typed = context.matchBefore(WORD)?.text ?? "";
    const isWanted = /^\D./.test(typed) || context.matchBefore(/[\p{L})\]]\.\p{L}?/u);
    if (!context.explicit && !isWanted) return null;
    const asked = this.#adviser.ask("complete", { source: this.text, offset: context.pos });
    const options = (await asked.catch(() => undefined))?.value ?? [];
    return { from: context.pos - typed.length, options, validFor: /^[\p{L}\p{N}_]*$/u };
  }
}
