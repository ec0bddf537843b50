// The queens in a cube, as a flat board for each layer.

import { card, workbench } from "../controls.js";
import { range } from "../numbers.js";
import { boardBrowser } from "../viewer/browser.js";
import { wholeResultFiles } from "./files.js";

export function cubeResult(job, view) {
  const { spec, base, result } = job;
  const { n } = spec;
  const axes = spec.dimensions - 2; // a position's last two coordinates are its row and column
  const byLayer = Map.groupBy(result.positions, (position) => position.slice(0, axes).join(", "));

  function layer(index) {
    const name = range(axes)
      .map((axis) => (Math.floor(index / n ** (axes - 1 - axis)) % n) + base)
      .join(", ");
    const queens = (byLayer.get(name) ?? []).map((position) => position.slice(axes).map((line) => line - base));
    return { board: { n, label: `Layer ${name}`, queens }, caption: name };
  }

  const page = (offset, limit) => range(limit).map((at) => layer(offset + at));
  const noun = axes === 1 && base === 0 ? "Layer" : "Board"; // only then is a layer named by its index
  const browser = boardBrowser(job, view, { noun, total: n ** axes, page });
  return workbench(browser.stage, browser.tools, browser.gallery, card(wholeResultFiles(job)));
}
