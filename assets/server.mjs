// The other end of api/routes.py.

const ARRAYS = { uint8: Uint8Array, uint32: Uint32Array, float32: Float32Array };

/** The format is that of workspace/packets.py. @param {ArrayBuffer} buffer */
function unpack(buffer) {
  let offset = 4 + new Uint32Array(buffer, 0, 1)[0];
  const packet = JSON.parse(new TextDecoder().decode(buffer.slice(4, offset)));
  for (const [name, type, length] of packet.arrays) {
    packet[name] = new ARRAYS[type](buffer, offset, length);
    offset += Math.ceil(packet[name].byteLength / 4) * 4;
  }
  return packet;
}

/**
 * @param {string} path under /api/
 * @param {RequestInit} [options]
 * @returns {Promise<any>} JSON or a packet; `{waitingFor: job}` if a job has yet to make the answer
 */
export async function ask(path, options) {
  let response;
  try {
    response = await fetch(`/api/${path}`, options);
  } catch {
    throw new Error("The server doesn't answer. Is nodelens still running?");
  }
  const isJson = response.headers.get("Content-Type") === "application/json";
  if (!response.ok) throw new Error(isJson ? (await response.json()).error : `The server said ${response.status}.`);
  if (response.status === 202) return { waitingFor: await response.json() };
  return isJson ? response.json() : unpack(await response.arrayBuffer());
}

/** @param {string} path */
export const tell = (path) => ask(path, { method: "POST" });
