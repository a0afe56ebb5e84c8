/** Turns a picture with numbered rows and columns into a board whose squares can be clicked. */

import { make } from "./dom.ts";

/** Gives the rows of a picture, unless it is no grid or its cells cannot be told apart. */
function cellsOf(picture: string): string[][] | undefined {
  const [header = "", ...lines] = picture.split("\n");
  const numbers = [...header.matchAll(/\S+/g)];
  if (numbers.some(([text], place) => text !== String(place + 1))) return undefined;
  const ends = numbers.map((number) => number.index + number[0].length);
  const rows: string[][] = [];
  for (const line of lines) {
    const [number, ...cells] = line.matchAll(/\S+/g);
    if (number?.[0] !== String(rows.length + 1)) return undefined;
    const row = ends.map(() => "");
    for (const [place, cell] of cells.entries()) {
      // Cells are aligned to the right, which tells where the blank ones are.
      const column =
        cells.length === ends.length ? place : ends.indexOf(cell.index + cell[0].length);
      if (column < 0) return undefined;
      row[column] = cell[0];
    }
    rows.push(row);
  }
  return rows.length > 0 && ends.length > 0 ? rows : undefined;
}

/** A move that is named by a row and a column belongs to that square. */
export function drawBoard(picture: Element, moves: string[], play: (move: string) => void): void {
  const rows = cellsOf(picture.textContent);
  if (!rows) return;
  const squareOf = (move: string) => /^[([]?(\d+),? (\d+)[)\]]?$/.exec(move)?.slice(1).join();
  const bySquare = new Map(moves.map((move) => [squareOf(move), move]));
  const square = (text: string, row: number, column: number) => {
    const move = bySquare.get(`${row + 1},${column + 1}`);
    if (move === undefined) return make("td", {}, text);
    const ariaLabel = `${text} at ${move}`;
    return make("td", {}, make("button", { ariaLabel, onclick: () => play(move) }, text));
  };
  const number = (place: number) => make("th", {}, String(place + 1));
  const header = make(
    "tr",
    {},
    make("th", {}),
    ...(rows[0] ?? []).map((_, place) => number(place)),
  );
  const lines = rows.map((cells, row) =>
    make("tr", {}, number(row), ...cells.map((text, column) => square(text, row, column))),
  );
  picture.replaceWith(make("table", { className: "board" }, header, ...lines));
}
