// The other end of api/serving/routes.py.

import { unpack } from "./packets.mjs";

/**
 * @param {string} path under /api/
 * @param {RequestInit} [options]
 * @returns {Promise<any>} JSON or a packet; `{waitingFor: job}` if a job has yet to make the answer
 */
export async function ask(path, options) {
  let response;
  try {
    response = await fetch(`api/${path}`, {
      ...options,
      headers: { ...options?.headers, "X-Tab": window.nodelensTab },
    });
  } catch {
    throw new Error("The server doesn't answer. Is nodelens still running?");
  }
  const isJson = response.headers.get("Content-Type") === "application/json";
  if (!response.ok) throw new Error(isJson ? (await response.json()).error : `The server said ${response.status}.`);
  if (response.status === 202) return { waitingFor: await response.json() };
  return isJson ? response.json() : unpack(await response.arrayBuffer());
}

/** @param {string} path @param {object} [body] */
export function tell(path, body) {
  return ask(path, {
    method: "POST",
    ...(body && { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } }),
  });
}
