/** Connects the parts of the playground. */

import { byId, download, notify } from "./dom.ts";
import { type Draft, lastOpen, opened, saved } from "./drafts.ts";
import { onFiles } from "./dropping.ts";
import { Editor } from "./editor.ts";
import { Engine } from "./engine.ts";
import { suggestedPlay, welcome } from "./examples.ts";
import { showGallery } from "./gallery.ts";
import { linkTo, sourceIn } from "./links.ts";
import { clearPlay, setUpPlay, suggestGames } from "./play.ts";
import { clearAnswers, setUpPrompt } from "./prompt.ts";
import type { Program } from "./protocol.ts";
import { onOriginClick, showFailure, showRun, showRunning } from "./results.ts";
import { Shelf } from "./shelf.ts";
import { selectTab } from "./tabs.ts";

const PAUSE_IN_TYPING = 250;
/** A run that the user has not asked for ends after this long. */
const UNASKED_SECONDS = 5;

const shelf = new Shelf(() => void run(UNASKED_SECONDS));
const helper = new Engine(() => shelf.files);
const runner = new Engine(() => shelf.files);
const player = new Engine(() => shelf.files);
const editor = new Editor(byId("editor", HTMLElement), helper, runner, onEdit);
const reportButton = byId("report", HTMLButtonElement);

let draft: Draft;
let timer = 0;
/** Only the latest run may show what it gave. */
let latest = 0;

const program = (): Program => ({ name: draft.name, source: editor.text });

function onEdit(): void {
  draft = saved(draft, editor.text);
  latest++;
  showRunning();
  clearTimeout(timer);
  timer = window.setTimeout(run, PAUSE_IN_TYPING, UNASKED_SECONDS);
}

async function run(seconds: number | null): Promise<void> {
  const own = ++latest;
  const { name, source } = program();
  clearTimeout(timer);
  timer = 0;
  runner.stop();
  showRunning();
  reportButton.disabled = true;
  try {
    const answer = await runner.ask("run", { name, source, seconds });
    if (own !== latest) return;
    const { marks, games, report } = answer.value;
    showRun(answer);
    editor.mark(marks);
    suggestGames([suggestedPlay(name) ?? [], games].flat());
    reportButton.onclick = () => download(name.replace(/\.game$/, ".html"), report);
    reportButton.disabled = false;
  } catch (failure) {
    if (own === latest) showFailure(failure);
  }
}

function stop(): void {
  runner.stop();
  player.stop();
}

function show(next: Draft): void {
  draft = next;
  editor.open(draft.source);
  byId("name", HTMLElement).textContent = draft.name;
  document.title = `${draft.name} · Saddle`;
  player.stop();
  clearAnswers();
  clearPlay();
  selectTab("results");
  byId("sheet", HTMLElement).scrollTo(0, 0);
  void run(UNASKED_SECONDS);
}

/** A program may name a folder for the file. That path is kept, unless it names several. */
function pathOf(name: string, source: string): string | undefined {
  const texts = new Set(Array.from(source.matchAll(/"([^"\n]*)"/g), ([, text]) => text));
  const paths = [...texts].filter((text) => text?.endsWith(`/${name}`));
  return texts.has(name) ? name : paths.length === 1 ? paths[0] : undefined;
}

async function receiveProgram(file: File): Promise<Draft> {
  const source = await file.text();
  if (source.includes("\uFFFD")) throw new Error(`${file.name} is not UTF-8. Save it as that.`);
  const name = file.name.normalize().replace(/\.game$/i, ".game");
  await shelf.add(file, name);
  return saved(opened({ name, source }), source);
}

/** It opens the first program among the files, or else one that solves a file that none names. */
async function receive(files: File[]): Promise<void> {
  const faults: string[] = [];
  const note = (failure: Error) => void faults.push(failure.message);
  const isProgram = (file: File) => /\.game$/i.test(file.name);
  let next: Draft | undefined;
  for (const file of files.filter(isProgram).reverse()) {
    next = (await receiveProgram(file).catch(note)) ?? next;
  }
  const source = next?.source ?? editor.text;
  for (const file of files.filter((file) => !isProgram(file))) {
    const name = file.name.normalize();
    const [, stem] = /^(.*)\.(csv|tsv|xlsx|ods|nfg|efg)$/i.exec(name) ?? [];
    const path = pathOf(name, source);
    try {
      if (!stem) throw new Error(`${name} is not a .game, .csv, .xlsx, .nfg or .efg file.`);
      await shelf.add(file, path ?? name);
      if (next || path) continue;
      const { value } = await helper.ask("loader", { name });
      next = opened({ name: `${stem}.game`, source: `${value}\n` });
    } catch (failure) {
      note(failure as Error);
    }
  }
  if (next) show(next);
  else void run(UNASKED_SECONDS);
  if (faults.length > 0) notify(faults.join(" "));
}

async function share(): Promise<void> {
  const link = await linkTo(editor.text);
  try {
    await navigator.clipboard.writeText(link);
    notify("The link is copied. It holds the program, but not your files.");
  } catch {
    prompt("Copy this link:", link);
  }
}

/** The fragment is dropped, so that a reload comes back to the edited program. */
async function linked(): Promise<Draft | undefined> {
  const fragment = location.hash;
  history.replaceState(null, "", location.pathname + location.search);
  try {
    const source = await sourceIn(fragment);
    return source === undefined
      ? undefined
      : saved(opened({ name: "shared.game", source }), source);
  } catch {
    notify("This link is damaged or too large. It may have been cut short.");
    return undefined;
  }
}

const complain = (failure: Error) => notify(failure.message);
const format = () => editor.format().catch(complain);
const actions = {
  open: () => showGallery((chosen) => show(opened(chosen))),
  run: () => run(null),
  stop,
  format,
  share,
  source: () => download(draft.name, editor.text),
};

const [fromLink] = await Promise.all([linked(), shelf.restore()]);
show(fromLink ?? lastOpen() ?? opened(welcome));

for (const [id, action] of Object.entries(actions)) byId(id, HTMLElement).onclick = action;
onFiles((files) => receive(files).catch(complain));
onOriginClick((line) => editor.goTo(line));
setUpPrompt((entry) => {
  // A run that started later would stop the question.
  if (timer) void run(UNASKED_SECONDS);
  return runner.ask("ask", { ...program(), entry });
});
setUpPlay(player, program);
addEventListener("hashchange", () => linked().then((next) => next && show(next)));
addEventListener("keydown", (event) => {
  const isCommand = event.ctrlKey || event.metaKey;
  if (isCommand && event.key === "Enter") void run(null);
  else if (isCommand && event.key === ".") stop();
  else if (event.shiftKey && event.altKey && event.code === "KeyF") void format();
  else return;
  event.preventDefault();
});
