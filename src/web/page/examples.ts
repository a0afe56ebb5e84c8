/** The examples of the repository, by whom they are for. */

import type { Files, Program } from "./protocol.ts";

/** The build fills this with each file under `examples`, by its path there. */
declare const EXAMPLES: Record<string, string>;

export interface Example extends Program {
  title: string;
  about: string;
  /** What to play, where the program does not name it. */
  play: string | undefined;
}

function example(stem: string, title: string, about: string, play?: string): Example {
  const name = `${stem}.game`;
  return { name, source: EXAMPLES[name] ?? "", title, about, play };
}

export const welcome = example("welcome", "A first game", "Change a number, and watch the answer");

export const audiences: Record<string, Example[]> = {
  "For designers": [
    welcome,
    example("army", "Three counters", "How often to build each unit"),
    example("fourth_move", "A fourth move", "Will anyone play it?"),
    example("patches", "Two patches", "Compare two sheets of win rates"),
    example("playtest", "A playtest", "From a log of matches to a decision"),
    example("prices", "Unit prices", "Tune costs until all are worth building"),
    example("pig", "Pig", "When to stop rolling the die", "pig(12)"),
    example("leduc", "Leduc poker", "Hidden cards and bluffing"),
  ],
  "For students": [
    example("prisoners_dilemma", "Prisoner's dilemma", "Dominance in a table of payoffs"),
    example("chicken", "Chicken", "Mixed and correlated equilibria"),
    example("cournot", "Cournot", "Answers as formulas"),
    example("centipede", "Centipede", "Backward induction"),
    example("auction", "An auction", "Private values and sealed bids", "auction(true)"),
    example("band", "A band", "The Shapley value and the core"),
    example("tic_tac_toe", "Tic-tac-toe", "Play it against a perfect opponent"),
    example("domineering", "Domineering", "The values of a board game", "board(3, 4)"),
  ],
  "For teachers": [
    example("beer_and_quiche", "Beer and quiche", "A signalling game"),
    example("hawks_and_doves", "Hawks and doves", "Mixes that evolution keeps", "hawk_dove(2, 6)"),
    example("tournament", "A tournament", "Repeated play, after Axelrod"),
    example("volunteers", "Volunteers", "Why a crowd helps less"),
    example("security_council", "Security Council", "Voting power"),
    example("talmud", "The Talmud", "An old split, and the nucleolus"),
    example("blotto", "Colonel Blotto", "A large zero-sum game from a rule", "battle(6, 5)"),
    example("chomp", "Chomp", "A board to play in class", "bar(3, 4)"),
  ],
};

export const exampleFiles: Files = new Map(
  Object.entries(EXAMPLES).map(([path, text]) => [path, new Blob([text])]),
);

export function suggestedPlay(name: string): string | undefined {
  return Object.values(audiences)
    .flat()
    .find((example) => example.name === name)?.play;
}
