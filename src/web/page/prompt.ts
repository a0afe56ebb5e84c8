/** One-off questions about the program, as in the REPL. */

import { byId, failureNote, make, rendered } from "./dom.ts";
import type { Answer } from "./protocol.ts";
import { offers } from "./results.ts";

const answers = byId("answers", HTMLElement);

export function clearAnswers(): void {
  answers.replaceChildren();
}

export function setUpPrompt(ask: (entry: string) => Promise<Answer<string>>): void {
  const input = byId("question", HTMLInputElement);
  const history: string[] = [];
  let place = 0;

  byId("prompt", HTMLFormElement).onsubmit = async (event) => {
    event.preventDefault();
    const entry = input.value.trim();
    if (!entry) return;
    place = history.push(entry);
    input.value = "";
    const item = make("div", { ariaBusy: "true" }, make("p", { className: "origin" }, entry));
    answers.append(item);
    item.scrollIntoView({ block: "nearest" });
    try {
      const { value, saved } = await ask(entry);
      item.append(rendered(value), ...offers(saved));
    } catch (failure) {
      item.append(failureNote(failure));
    }
    item.ariaBusy = "false";
    item.scrollIntoView({ block: "nearest" });
  };

  input.onkeydown = (event) => {
    if (event.key !== "ArrowUp" && event.key !== "ArrowDown") return;
    event.preventDefault();
    place = Math.max(0, Math.min(history.length, place + (event.key === "ArrowUp" ? -1 : 1)));
    input.value = history[place] ?? "";
  };
}
