/** Shows what a run gave, and how it went. */

import { byId, download, failureNote, make, rendered } from "./dom.ts";
import { Stopped } from "./engine.ts";
import type { Answer, Files, Run } from "./protocol.ts";

const output = byId("output", HTMLElement);

const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? "" : "s"}`;

function setStatus(state: "running" | "good" | "bad", text: string): void {
  const status = byId("status", HTMLElement);
  status.textContent = text;
  status.dataset.state = state;
  output.ariaBusy = String(state === "running");
}

/** What a program saves is only offered, so no download starts unasked. */
export function offers(saved: Files): HTMLElement[] {
  return [...saved].map(([name, contents]) => {
    const onclick = () => download(name, contents);
    return make("button", { className: "offer", onclick }, `Download ${name}`);
  });
}

export function showRunning(): void {
  setStatus("running", "Running…");
}

export function showRun({ value: { html, errors, asserts }, saved }: Answer<Run>): void {
  const hint = make("p", { className: "faint" }, "Results appear here as you type.");
  output.replaceChildren(...offers(saved), html.trim() ? rendered(html) : hint);
  if (errors > 0) setStatus("bad", counted(errors, "error"));
  else setStatus("good", asserts > 0 ? `${counted(asserts, "assert")} held` : "Done");
}

export function showFailure(failure: unknown): void {
  output.replaceChildren(failureNote(failure));
  setStatus("bad", failure instanceof Stopped ? "Stopped" : "Failed");
}

export function onOriginClick(goTo: (line: number) => void): void {
  output.addEventListener("click", ({ target }) => {
    if (target instanceof HTMLElement && target.dataset.line) goTo(Number(target.dataset.line));
  });
}
