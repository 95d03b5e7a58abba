const ARRAYS = { uint8: Uint8Array, uint16: Uint16Array, uint32: Uint32Array, float32: Float32Array };

/** The format is that of workspace/views/packets.py. @param {ArrayBuffer} buffer */
export function unpack(buffer) {
  let offset = 4 + new Uint32Array(buffer, 0, 1)[0];
  const packet = JSON.parse(new TextDecoder().decode(buffer.slice(4, offset)));
  for (const [name, type, length] of packet.arrays) {
    packet[name] = new ARRAYS[type](buffer, offset, length);
    offset += Math.ceil(packet[name].byteLength / 4) * 4;
  }
  return packet;
}
