// Browses a list of solutions: one large, its symmetry class, and its neighbours in the list.

import { get } from "../api.js";
import { chessboard } from "../boards/chessboard.js";
import { fromBase, includes, queensOf } from "../boards/squares.js";
import { symmetryClass } from "../boards/symmetry.js";
import { button, card, field, muted, row } from "../controls.js";
import { fill, html } from "../dom.js";
import { counted, whole } from "../format.js";
import { report } from "../notices.js";
import { clamp } from "../numbers.js";
import { latestOnly } from "../timing.js";
import { fileButtons } from "./files.js";

const PAGE_SIZE = 24;
const LARGEST_DRAWN = 4096;
const MOST_COLUMNS_LISTED = 40;

export function solutionBrowser(job, total, firstIndex, signal) {
  const { n } = job.spec;
  const path = `${job.links.self}/solutions`;
  const listFiles = fileButtons(
    total > 1 ? "Download the list" : "Download the columns",
    ["csv", "ndjson", "npy", "parquet"],
    () => ({ path, name: `queens-${n}`, numbers: total * n }),
  );
  if (n > LARGEST_DRAWN) return card(muted("This board is too large to draw."), listFiles);

  const nextSignal = latestOnly(signal);
  const [stage, columns, members] = [html("div"), html("p", { class: "columns" }), html("div", { class: "stack" })];
  const navigation = indexControls(total, go);
  const neighbours = gallery(job, total, go);
  const pictureFiles = fileButtons("Download this board", ["svg", "png", "txt"], () => ({
    path: `${path}/${index}`,
    name: `queens-${n}-solution-${index}`,
  }));
  let index = 0;

  function go(wanted) {
    index = clamp(Math.trunc(wanted) || 0, 0, total - 1);
    navigation.update(index);
    show(nextSignal()).catch(report);
  }

  async function show(current) {
    const [record] = await Promise.all([
      get(`${path}/${index}?base=0`, current),
      total > 1 && neighbours.update(index, current),
    ]);
    fill(stage, solutionBoard(job, record.solution, `Solution ${index}`));
    fill(columns, columnsText(record.solution, job.base));
    fill(members, classPanel(record, job.base));
    if (total > 1) history.replaceState(null, "", `#/jobs/${job.id}?index=${index}`);
  }

  go(firstIndex);
  return [
    html(
      "div",
      { class: "showcase" },
      card(stage, columns, total > 1 && navigation.element),
      html(
        "div",
        { class: "stack" },
        card(members),
        card(html("div", { class: "row spread" }, pictureFiles, listFiles)),
      ),
    ),
    total > 1 && neighbours.element,
  ];
}

function indexControls(total, go) {
  let index = 0;
  const input = html("input", { type: "number", min: 0, max: total - 1, onchange: () => go(input.valueAsNumber) });
  const element = html(
    "div",
    { class: "row ends" },
    field(`Index, 0 to ${whole(total - 1)}`, input),
    row(
      button("Previous", () => go(index - 1)),
      button("Next", () => go(index + 1)),
      button("Random", () => go(Math.random() * total)),
    ),
  );
  return { element, update: (shown) => (input.value = index = shown) };
}

function gallery(job, total, go) {
  const [title, boards] = [html("h2"), html("div", { class: "gallery" })];
  let offset = null;
  const earlier = button("Earlier", () => go(offset - PAGE_SIZE), { class: "small" });
  const later = button("Later", () => go(offset + PAGE_SIZE), { class: "small" });

  async function turnTo(wanted, signal) {
    const { solutions } = await get(`${job.links.self}/solutions?base=0&offset=${wanted}&limit=${PAGE_SIZE}`, signal);
    offset = wanted;
    title.textContent = `Solutions ${whole(offset)} to ${whole(offset + solutions.length - 1)}`;
    fill(
      boards,
      solutions.map((solution, at) => thumbnail(solution, offset + at)),
    );
  }

  function thumbnail(solution, index) {
    const board = solutionBoard(job, solution, "Solution");
    return html("button", { class: "thumbnail", onclick: () => choose(index) }, board, whole(index));
  }

  function choose(index) {
    go(index);
    document.querySelector(".showcase").scrollIntoView({ block: "nearest" });
  }

  async function update(index, signal) {
    const place = index % PAGE_SIZE;
    if (index - place !== offset) await turnTo(index - place, signal);
    [...boards.children].forEach((board, at) => (board.ariaCurrent = at === place ? "true" : null));
  }

  const heading = html("div", { class: "row spread" }, title, total > PAGE_SIZE && row(earlier, later));
  return { element: card(heading, boards), update };
}

function solutionBoard({ spec, base }, solution, label) {
  const [fixed, blocked] = [fromBase(spec.fixed, base), fromBase(spec.blocked, base)];
  if (!fixed.length) return chessboard(spec.n, { label, blocked, queens: queensOf(solution) });
  const found = queensOf(solution).filter((square) => !includes(fixed, square));
  return chessboard(spec.n, { label, blocked, queens: fixed, found });
}

function classPanel({ representative, symmetry: own, class_size: size }, base) {
  const figures = symmetryClass(representative).map(({ symmetry, caption, solution }) =>
    html(
      "figure",
      { class: "thumbnail", "aria-current": symmetry === own && "true" },
      chessboard(solution.length, { label: columnsText(solution, base), queens: queensOf(solution) }),
      html("figcaption", {}, caption),
    ),
  );
  const explanation = `${counted(size, "board")} by clockwise turns and mirrors. This solution is framed.`;
  return [
    html("div", {}, html("h2", {}, "Symmetry class"), muted(explanation)),
    html("div", { class: "symmetries" }, figures),
  ];
}

function columnsText(solution, base) {
  const listed = solution.slice(0, MOST_COLUMNS_LISTED).map((col) => col + base);
  return `Columns ${listed.join(" ")}${solution.length > listed.length ? " …" : ""}`;
}
