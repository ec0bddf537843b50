// The genetic algorithm's progress, as a chart of its best board's collisions by generation.

import { chart } from "../chart.js";
import { card, muted } from "../controls.js";
import { html } from "../dom.js";
import { counted, whole } from "../format.js";

const AXES = { across: { title: "Generation", name: whole, from: 0 }, up: { name: whole, from: 0 } };

/** Makes the card. `history` has a `generation` and its `collisions` for some of the improvements, in order. */
export function historyCard(history) {
  const [start, length] = [
    counted(history[0].collisions, "collision"),
    counted(history.at(-1).generation, "generation"),
  ];
  const summary = `The best board went from ${start} to none in ${length}.`;
  const points = history.map(({ generation, collisions }) => ({
    x: generation,
    y: collisions,
    title: `Generation ${whole(generation)}: ${counted(collisions, "collision")}`,
  }));
  const title = html("div", {}, html("h2", {}, "Genetic progress"), muted(summary));
  return card(title, chart(summary, AXES, [{ points, joined: "steps" }]));
}
