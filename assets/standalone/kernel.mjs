// Stands in for server.mjs in a notebook. A request goes by way of widget.mjs to api/notebook/widget.py.

import { unpack } from "../packets.mjs";
import { ask as askThePage, hasAnswer } from "./offline.mjs";

/** @type {Map<number, (answer: any) => void>} */
const waiting = new Map();
let [count, isAsItCame] = [0, true];

/** The page's own answers need no kernel, which may be busy or gone. They hold until anything changes. */
export function outdate() {
  isAsItCame = false;
}

addEventListener("message", ({ source, data: { answer } }) => {
  if (source !== parent || !answer) return;
  waiting.get(answer.id)?.(answer);
  waiting.delete(answer.id);
});

/** @param {string} method @param {string} path @param {object} [body] */
async function request(method, path, body) {
  const { status, json, packet } = await new Promise((resolve) => {
    waiting.set(++count, resolve);
    parent.postMessage({ request: { id: count, method, path, body } }, "*");
  });
  if (status >= 400) throw new Error(json?.error ?? `The kernel said ${status}.`);
  return status === 202 ? { waitingFor: json } : (json ?? unpack(packet));
}

/** @param {string} path */
export const ask = (path) => (isAsItCame && hasAnswer(path) ? askThePage(path) : request("GET", path));

/** @param {string} path @param {object} [body] */
export function tell(path, body) {
  outdate();
  return request("POST", path, body);
}
