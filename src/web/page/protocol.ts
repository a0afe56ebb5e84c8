/** The messages between the page and the interpreter, whose side is `src/web/mod.rs`. */

export interface Program {
  name: string;
  source: string;
}

/** Offsets count UTF-16 units, as strings do. */
export interface Mark {
  from: number;
  to: number;
  severity: "error" | "warning";
  message: string;
  source: string;
}

/** The interpreter has escaped all text in `html` and `report`. */
export interface Run {
  html: string;
  report: string;
  marks: Mark[];
  errors: number;
  asserts: number;
  games: string[];
}

export interface Turn {
  html: string;
  /** This is empty when the game is over, and null after an error. */
  moves: string[] | null;
  players: string[];
}

export interface Seat {
  expression: string;
  side: string | null;
  misere: boolean;
  seed: number;
}

export type Shade = [from: number, to: number, className: string];
type Cursor = { source: string; offset: number };
type Candidate = { label: string; type: string; detail?: string; info?: string };

/** For each kind of request, what is sent and what comes back. */
export interface Requests {
  shades: [{ source: string }, Shade[]];
  format: [{ source: string }, string | null];
  hover: [Cursor, string | null];
  complete: [Cursor, Candidate[]];
  loader: [{ name: string }, string];
  run: [Program & { seconds: number | null }, Run];
  ask: [Program & { entry: string }, string];
  play: [Program & Seat, Turn];
  move: [{ line: string }, Turn | null];
}

export type Files = Map<string, Blob>;

export interface Order {
  module: WebAssembly.Module;
  files: Files;
  request: object;
}

export interface Answer<T> {
  value: T;
  saved: Files;
}

/** After a crash the interpreter's memory cannot be trusted. */
export type Reply = Answer<unknown> | { crash: string };
