// Calls the HTTP API. Every failure becomes a Problem whose message can be shown as it is.

import { askForKey, currentKey } from "./key.js";

export class Problem extends Error {
  constructor({ code, detail, errors = [] }) {
    super(detail);
    this.code = code;
    this.pointer = errors[0]?.pointer;
  }
}

const UNREACHABLE = { code: "unavailable", detail: "The service does not answer. Check that it is running." };
const NO_KEY = {
  code: "unauthorized",
  detail: "This service needs a key. Try again, or reload the page, to enter one.",
};

export const get = (path, signal) => json(path, { signal });

export const post = (path, body = {}, signal) => json(path, { method: "POST", body: JSON.stringify(body), signal });

export const remove = (path) => send(path, { method: "DELETE" });

export function withQuery(path, parameters) {
  const url = new URL(path, location.origin);
  for (const [name, value] of Object.entries(parameters)) url.searchParams.set(name, value);
  return url.pathname + url.search;
}

/** Resolves to a successful response, asking for a key as often as it takes. */
export async function send(path, options = {}) {
  const key = currentKey();
  const headers = key ? { Authorization: `Bearer ${key}` } : {};
  const response = await fetch(path, { ...options, headers }).catch(asUnreachable);
  if (response.ok) return response;
  if (response.status !== 401) throw await problemOf(response);
  const hasNewKey = currentKey() && currentKey() !== key;
  if (hasNewKey || (await askForKey())) return send(path, options);
  throw new Problem(NO_KEY);
}

async function json(path, options) {
  const body = await (await send(path, options)).json().catch(asUnreachable);
  options.signal?.throwIfAborted();
  return body;
}

async function problemOf(response) {
  const fromProxy = { code: "unavailable", detail: `The service answered with HTTP status ${response.status}.` };
  const body = await response.json().catch(() => null);
  return new Problem(body?.detail ? body : fromProxy);
}

function asUnreachable(error) {
  throw error.name === "AbortError" ? error : new Problem(UNREACHABLE);
}
