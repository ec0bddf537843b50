// The rotations and mirrors of a solution, under the API's names and in its order.

const SYMMETRIES = {
  identity: { caption: "Representative", move: (row, col) => [row, col] },
  rotate90: { caption: "Turned 90°", move: (row, col, last) => [col, last - row] },
  rotate180: { caption: "Turned 180°", move: (row, col, last) => [last - row, last - col] },
  rotate270: { caption: "Turned 270°", move: (row, col, last) => [last - col, row] },
  mirror_left_right: { caption: "Left–right mirror", move: (row, col, last) => [row, last - col] },
  mirror_top_bottom: { caption: "Top–bottom mirror", move: (row, col, last) => [last - row, col] },
  transpose: { caption: "Transposed", move: (row, col) => [col, row] },
  antitranspose: { caption: "Antitransposed", move: (row, col, last) => [last - col, last - row] },
};

/** Gives the distinct solutions of a class, each under the first symmetry that gives it. */
export function symmetryClass(representative) {
  const members = new Map();
  for (const [symmetry, { caption, move }] of Object.entries(SYMMETRIES)) {
    const solution = moved(representative, move);
    if (!members.has(solution.join())) members.set(solution.join(), { symmetry, caption, solution });
  }
  return [...members.values()];
}

function moved(solution, move) {
  const columns = new Array(solution.length);
  solution.forEach((col, row) => {
    const [newRow, newCol] = move(row, col, solution.length - 1);
    columns[newRow] = newCol;
  });
  return columns;
}
