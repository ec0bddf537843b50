// Calls the HTTP API. A call outlasts an outage or a missing key: it says so, and tries again until its signal aborts.
// So it ends only with its answer, with a refusal as a Problem, or by being called off.
//
// A path is a link from the API, or is relative to the document, so that the page works under any path prefix.

import { currentKey, keyOtherThan } from "./key.js";
import { standingNotice } from "./notices.js";
import { Problem } from "./problem.js";
import { sleep } from "./timing.js";

const FIRST_TIMEOUT_MS = 8000; // it doubles after each timeout, so that a slow answer gets through in the end
const RETRY_MS = 1000;
const PASSING_TROUBLES = ["unavailable", "too_many_requests", "no_answer_in_time"];
const NO_ANSWER = "The service does not answer.";

const outage = standingNotice();
const asJson = (response) => response.json();

export const get = (path, signal) => send("GET", path, undefined, signal);

export const getBlob = (path, signal) => call(path, { signal }, (response) => response.blob());

/** Gives the response as soon as its headers have come. */
export const getFile = (path, signal) => call(path, { signal }, (response) => response);

/** Posts a request that does no harm if it is repeated. */
export const post = (path, body, signal) => send("POST", path, body, signal);

export const patch = (path, body, signal) => send("PATCH", path, body, signal);

/** Gives the reply's JSON, unless the signal has aborted meanwhile. */
async function send(method, path, body, signal) {
  const answer = await call(path, { method, body: JSON.stringify(body), signal }, asJson);
  signal.throwIfAborted();
  return answer;
}

/** Makes one job or batch, however often it has to be sent. Gives it even if the signal has aborted meanwhile. */
export function submit(path, body, signal) {
  const headers = { "Idempotency-Key": crypto.getRandomValues(new Uint32Array(4)).join("-") };
  return call(path, { method: "POST", body: JSON.stringify(body), headers, signal }, asJson);
}

export const remove = (path, signal) => call(path, { method: "DELETE", signal }, () => {}).catch(unlessDeleted);

/** Handles an error in a `catch`, where it is no fault that something is gone. */
export function unlessDeleted(error) {
  if (error.code !== "not_found") throw error;
}

/** Adds the parameters to the path, and leaves out those with no value. */
export function withQuery(path, parameters) {
  const [route, query] = path.split("?");
  const merged = new URLSearchParams(query);
  for (const [name, value] of Object.entries(parameters)) if ((value ?? "") !== "") merged.set(name, value);
  return merged.size ? `${route}?${merged}` : route;
}

async function call(path, options, read) {
  const { signal } = options;
  let timeout = FIRST_TIMEOUT_MS;
  try {
    for (;;) {
      const key = currentKey();
      try {
        return await attempt(path, { ...options, key, timeout }, read);
      } catch (error) {
        signal.throwIfAborted();
        if (error.code === "no_answer_in_time") timeout *= 2;
        if (error.code === "unauthorized") await keyOtherThan(key, signal);
        else if (PASSING_TROUBLES.includes(error.code)) await sitOut(error, options);
        else throw error;
      }
    }
  } finally {
    outage.release(options);
  }
}

function sitOut(trouble, options) {
  outage.hold(options, `${trouble.message} The page keeps trying.`);
  return sleep(RETRY_MS, options.signal);
}

/** Sends the request once. The signal breaks off only a read: a write may take effect, so its answer matters. */
async function attempt(path, { method = "GET", body, headers, signal, key, timeout }, read) {
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(), timeout);
  try {
    const response = await fetch(path, {
      method,
      body,
      headers: key ? { ...headers, Authorization: `Bearer ${key}` } : headers,
      signal: method === "GET" ? AbortSignal.any([signal, deadline.signal]) : deadline.signal,
    });
    if (!response.ok) throw await problemOf(response);
    return await read(response);
  } catch (error) {
    if (error instanceof Problem) throw error;
    throw new Problem({ code: deadline.signal.aborted ? "no_answer_in_time" : "unavailable", detail: NO_ANSWER });
  } finally {
    clearTimeout(timer);
  }
}

/** Reads a refusal. One that is not the API's own comes from a proxy. */
async function problemOf(response) {
  const body = await response.json().catch(() => null);
  if (body?.detail) return new Problem(body);
  const code = response.status >= 500 ? "unavailable" : "refused";
  return new Problem({ code, detail: `The service answered with HTTP status ${response.status}.` });
}
