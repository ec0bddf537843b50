// Keeps a view's state in the address, as in #/queens?n=6&queens=b6,d5, so that a reload, a link or Back restores it.

import { warn } from "./notices.js";

// Browsers refuse more than 100 rewrites in 10 seconds, which a drag or a held key would pass.
const BURST = { writes: 40, ms: 10_000 };
const SLOW_WRITE_MS = 250;
let recentWrites = [];

/** Gives the address for one visit to a view, which the signal ends. `onChanged` gets each new hash. */
export function currentAddress(signal, onChanged) {
  const [, path, search] = location.hash.match(/^#?([^?]*)\??(.*)$/);
  const query = new URLSearchParams(search);
  const wantedHash = () => `#${path}${query.size ? "?" : ""}${String(query).replaceAll("%2C", ",")}`;
  let writtenHash = location.hash;
  let timer = null;

  /**
   * Gives the state, with a value for each of the fields (see parameters.js), and `keep(changes)`, which changes it.
   * With `{ isNewPlace: true }`, Back undoes the change. What the address holds in vain is pointed out.
   */
  function kept(fields) {
    const read = (name, field) => (query.has(name) ? field.read(query.get(name)) : field.usual);
    const state = Object.fromEntries(Object.entries(fields).map(([name, field]) => [name, read(name, field)]));

    function keep(changes, { isNewPlace = false } = {}) {
      if (isNewPlace) write();
      Object.assign(state, changes);
      for (const [name, { write, usual }] of Object.entries(fields)) {
        if (JSON.stringify(state[name]) === JSON.stringify(usual)) query.delete(name);
        else query.set(name, write(state[name]));
      }
      if (!signal.aborted) onChanged(wantedHash());
      if (isNewPlace) write("pushState");
      else writeSoon();
    }

    const misread = Object.entries(fields).filter(([name, field]) => query.has(name) && !field.fits(query.get(name)));
    for (const [name, field] of misread) warn(correctionText(name, query.get(name), field));
    if (misread.length) keep({});
    return [state, keep];
  }

  function writeSoon() {
    recentWrites = recentWrites.filter((time) => performance.now() - time < BURST.ms);
    if (recentWrites.length < BURST.writes) write();
    else timer ??= setTimeout(write, SLOW_WRITE_MS);
  }

  function write(method = "replaceState") {
    timer = null;
    const hasLeft = signal.aborted || location.hash !== writtenHash; // the hash changes before its event comes
    if (hasLeft || wantedHash() === location.hash) return;
    history[method](null, "", wantedHash());
    writtenHash = location.hash;
    recentWrites.push(performance.now());
  }

  /** Goes to another view. It does nothing once the user has left, so that a slow reply never takes them away. */
  function goTo(hash, { isReplacing = false } = {}) {
    if (!signal.aborted) location[isReplacing ? "replace" : "assign"](hash);
  }

  return { path, kept, goTo, flush: () => write() };
}

/** Stands in for `kept`, for a state that is too brief to belong in the address. */
export function keptInMemory(fields) {
  const state = Object.fromEntries(Object.entries(fields).map(([name, { usual }]) => [name, usual]));
  return [state, (changes) => Object.assign(state, changes)];
}

function correctionText(name, written, { expects, read, write }) {
  const used = read(written);
  const outcome = String(used ?? "") ? `${name}=${write(used)} is used` : "it is ignored";
  return `The link says ${name}=${written}, but ${name} takes ${expects}, so ${outcome}.`;
}
