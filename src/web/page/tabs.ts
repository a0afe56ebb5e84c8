/** The tabs of the results and of play. */

import { byId } from "./dom.ts";

const NAMES = ["results", "play"] as const;

export function selectTab(chosen: (typeof NAMES)[number]): void {
  for (const name of NAMES) {
    byId(`${name}-tab`, HTMLElement).ariaPressed = String(name === chosen);
    byId(name, HTMLElement).hidden = name !== chosen;
  }
}

for (const name of NAMES) byId(`${name}-tab`, HTMLElement).onclick = () => selectTab(name);
