// Builds elements. Strings become text nodes, so nothing that a user wrote is ever read as markup.

export function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** Replaces the children. Lists are flattened, and `false` and `null` are left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(isPresent));
}

/** Leaves equal text alone, so that a refresh keeps the selection. A long number may wrap after any of its commas. */
export function setText(element, text) {
  if (element.textContent === text) return;
  fill(
    element,
    text.split(/(?<=\d,)(?=\d)/).map((piece, at) => [at > 0 && html("wbr"), piece]),
  );
}

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.replace(/^on/, ""), value);
    else if (isPresent(value)) element.setAttribute(name, value === true ? "" : value);
  }
  fill(element, children);
  return element;
}

function isPresent(value) {
  return value !== false && value !== null && value !== undefined;
}
