/** The user's programs, kept in this browser. Opening one never writes over another. */

import { notify } from "./dom.ts";
import type { Program } from "./protocol.ts";

const PREFIX = "saddle:draft:";
const OPEN = "saddle:open";

export interface Draft extends Program {
  key: string;
  changed: number;
}

/** A browser may forbid storage, or have none left. */
function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

function read(storage: () => Storage, key: string): Draft | undefined {
  const draft: Draft | null | undefined = attempt(() => JSON.parse(storage().getItem(key) ?? ""));
  return typeof draft?.source === "string" ? draft : undefined;
}

/** Drafts that storage refused last as long as the page. */
const unsaved = new Map<string, Draft>();
addEventListener("beforeunload", (event) => unsaved.size > 0 && event.preventDefault());

const stored = (key: string) => unsaved.get(key) ?? read(() => localStorage, key);
const freshKey = () => PREFIX + crypto.getRandomValues(new Uint32Array(2)).join("-");

/** The newest comes first. */
export function drafts(): Draft[] {
  const keys = new Set([...(attempt(() => Object.keys(localStorage)) ?? []), ...unsaved.keys()]);
  const all = [...keys].flatMap((key) => (key.startsWith(PREFIX) && stored(key)) || []);
  return all.sort((first, second) => second.changed - first.changed);
}

export function discard({ key }: Draft): void {
  unsaved.delete(key);
  attempt(() => localStorage.removeItem(key));
}

/** Each tab comes back to its own program, and a new tab to the last one opened or edited. */
export function lastOpen(): Draft | undefined {
  return read(() => sessionStorage, OPEN) ?? read(() => localStorage, OPEN);
}

function remember(draft: Draft): Draft {
  attempt(() => sessionStorage.setItem(OPEN, JSON.stringify(draft)));
  attempt(() => localStorage.setItem(OPEN, JSON.stringify(draft)));
  return draft;
}

/** Gives the draft that holds this very program, or else a new one that is not listed yet. */
export function opened({ name, source }: Program): Draft {
  const same = drafts().find((draft) => draft.name === name && draft.source === source);
  return remember(same ?? { name, source, key: freshKey(), changed: Date.now() });
}

/** If another tab has changed the draft meanwhile, both versions are kept. */
export function saved(old: Draft, source: string): Draft {
  const isOurs = (stored(old.key) ?? old).source === old.source;
  const draft = { name: old.name, source, key: isOurs ? old.key : freshKey(), changed: Date.now() };
  try {
    localStorage.setItem(draft.key, JSON.stringify(draft));
    unsaved.delete(draft.key);
  } catch {
    if (unsaved.size === 0) notify("This browser cannot keep your work. Download it to keep it.");
    unsaved.set(draft.key, draft);
  }
  return remember(draft);
}
