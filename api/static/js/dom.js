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

/** Sets the text unless it is there already, so that a refresh keeps the selection. A long number may wrap. */
export function setText(element, text) {
  if (element.textContent === text) return;
  fill(
    element,
    text.split(/(?<=\d(?:,\d{3}){3},)(?=\d)/).map((piece, at) => [at > 0 && html("wbr"), piece]),
  );
}

/**
 * Gives a function that shows a child for each of some items, which have ids. `makeChild(item)` gives its `element`
 * and an `update(item)`. Children are kept from call to call, so that a refresh never takes the focus away.
 */
export function keyedChildren(parent, makeChild) {
  let children = new Map();
  return (items) => {
    const previous = children;
    children = new Map(items.map((item) => [item.id, previous.get(item.id) ?? makeChild(item)]));
    for (const [id, { element }] of previous) if (!children.has(id)) element.remove();
    items.forEach((item, place) => {
      const { element, update } = children.get(item.id);
      update(item);
      if (parent.children[place] !== element) parent.insertBefore(element, parent.children[place]);
    });
  };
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
