/** Playing a game of the program against Saddle, by clicking. */

import { drawBoard } from "./board.ts";
import { byId, failureNote, make, rendered } from "./dom.ts";
import type { Engine } from "./engine.ts";
import type { Answer, Program, Turn } from "./protocol.ts";

const MOST_BUTTONS = 200;

const expression = byId("expression", HTMLInputElement);
const side = byId("side", HTMLSelectElement);
const misere = byId("misere", HTMLInputElement);
const log = byId("log", HTMLElement);
const controls = byId("controls", HTMLElement);
const moves = byId("moves", HTMLElement);
const filter = byId("filter", HTMLInputElement);

/** The field follows the program until the user writes in it. */
let suggestion = "";

export function suggestGames(games: string[]): void {
  byId("games", HTMLElement).replaceChildren(...games.map((game) => new Option(game)));
  if (expression.value === suggestion) expression.value = games[0] ?? "";
  suggestion = games[0] ?? "";
}

export function clearPlay(): void {
  expression.value = suggestion = "";
  side.selectedIndex = 0;
  misere.checked = false;
  listSides([]);
  log.replaceChildren();
  controls.hidden = true;
}

function listSides(players: string[]): void {
  const place = side.selectedIndex;
  const names = players.length > 0 ? players : ["first", "second"];
  side.replaceChildren(...names.map((name) => new Option(name, name)));
  side.selectedIndex = place > 0 && place < names.length ? place : 0;
}

export function setUpPlay(engine: Engine, program: () => Program): void {
  let legal: string[] = [];

  function listMoves(): void {
    const found = legal.filter((move) => move.includes(filter.value));
    const button = (move: string) => make("button", { onclick: () => send(move, move) }, move);
    moves.replaceChildren(...found.slice(0, MOST_BUTTONS).map(button));
    filter.hidden = legal.length <= MOST_BUTTONS;
    filter.placeholder = `Search all ${legal.length} moves`;
  }

  /** Only the last board takes clicks. */
  function drawBoards(entry: HTMLElement): void {
    const pictures = [...entry.querySelectorAll(".result pre")];
    if (pictures.length > 0 || controls.hidden) {
      for (const old of log.querySelectorAll(".board button")) old.replaceWith(old.textContent);
    }
    for (const picture of pictures) {
      drawBoard(picture, picture === pictures.at(-1) ? legal : [], (move) => send(move, move));
    }
  }

  async function show(asked: Promise<Answer<Turn | null>>): Promise<void> {
    const entry = make("div", { ariaBusy: "true" });
    log.append(entry);
    try {
      const { value: turn } = await asked;
      entry.append(rendered(turn?.html ?? ""));
      if (turn?.moves) listSides(turn.players);
      controls.hidden = !turn?.moves;
      legal = turn?.moves ?? [];
    } catch (failure) {
      entry.append(failureNote(failure));
      controls.hidden = true;
    }
    const hadFocus = document.activeElement?.matches("#moves *, .board *");
    drawBoards(entry);
    filter.value = "";
    listMoves();
    byId("hint", HTMLButtonElement).disabled = legal.length === 0;
    entry.ariaBusy = "false";
    if (hadFocus) controls.querySelector<HTMLElement>("button:enabled")?.focus();
    log.scrollTop = log.scrollHeight;
  }

  function send(line: string, label?: string): void {
    if (engine.isBusy) return;
    if (label) log.append(make("p", { className: "origin" }, label));
    void show(engine.ask("move", { line }));
  }

  byId("seat", HTMLFormElement).onsubmit = (event) => {
    event.preventDefault();
    engine.stop();
    log.replaceChildren();
    controls.hidden = true;
    const seat = {
      expression: expression.value,
      // The first two seats have names that fit every game.
      side: ["first", "second"][side.selectedIndex] ?? side.value,
      misere: misere.checked,
      seed: Date.now(),
    };
    void show(engine.ask("play", { ...program(), ...seat }));
  };
  filter.oninput = listMoves;
  byId("hint", HTMLElement).onclick = () => send(":hint");
  byId("undo", HTMLElement).onclick = () => send(":undo");
}
