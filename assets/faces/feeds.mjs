// Where pictures come from. Each feed draws one on the screen at a time, and yields it for the server.

import { element, pause } from "../dom.mjs";

/** @typedef {{picture: Blob, person?: string, names?: boolean, progress?: string}} Frame */
/** @typedef {AsyncGenerator<Frame>} Feed */

const LONGEST_SIDE = 480;
const FRAMES_A_SECOND = 8;
const PICTURE = /\.(jpe?g|png|webp|bmp|gif|avif|p[bgp]m|tiff?)$/i;

/** @param {HTMLCanvasElement} screen @param {CanvasImageSource} source @param {number} width @param {number} height @returns {Promise<Blob>} */
function snap(screen, source, width, height) {
  const shrink = Math.min(LONGEST_SIDE / Math.max(width, height), 1);
  Object.assign(screen, { width: Math.ceil(width * shrink), height: Math.ceil(height * shrink) });
  screen.getContext("2d").drawImage(source, 0, 0, screen.width, screen.height);
  return new Promise((resolve) => screen.toBlob(resolve, "image/jpeg", 0.9));
}

/** @param {HTMLCanvasElement} screen @returns {Feed} */
export async function* camera(screen) {
  if (!navigator.mediaDevices) throw new Error("A browser lends its camera only to localhost or an https address.");
  const srcObject = await navigator.mediaDevices.getUserMedia({ video: true }).catch((error) => {
    throw new Error(`The camera didn't start: ${error.message}.`);
  });
  try {
    const video = element("video", { srcObject, muted: true, playsInline: true });
    await video.play();
    while (srcObject.active) {
      const next = pause(1000 / FRAMES_A_SECOND);
      yield { picture: await snap(screen, video, video.videoWidth, video.videoHeight) };
      await next;
    }
  } finally {
    for (const track of srcObject.getTracks()) track.stop();
  }
}

/** It steps through the file, so that a slow server misses nothing. @param {HTMLCanvasElement} screen @param {File} file @returns {Feed} */
export async function* film(screen, file) {
  const video = element("video", { src: URL.createObjectURL(file), muted: true, preload: "auto" });
  const until = (event) =>
    new Promise((resolve, reject) => {
      video[`on${event}`] = resolve;
      video.onerror = () => reject(new Error(`This browser can't play ${file.name}.`));
    });
  try {
    await until("loadeddata");
    if (!video.videoWidth) throw new Error(`${file.name} has no picture that this browser can play.`);
    for (let time = 0.001; time < video.duration; time += 1 / FRAMES_A_SECOND) {
      const next = pause(1000 / FRAMES_A_SECOND);
      video.currentTime = time;
      await until("seeked");
      yield {
        picture: await snap(screen, video, video.videoWidth, video.videoHeight),
        progress: `${time.toFixed(1)} s`,
      };
      await next;
    }
  } finally {
    URL.revokeObjectURL(video.src);
  }
}

/** The same for the same names. @param {File[]} files */
function shuffled(files) {
  let state = 1;
  const lots = new Map(files.map((file) => [file, (state = (state * 48271) % 2147483647)]));
  return files.toSorted((one, other) => lots.get(one) - lots.get(other));
}

/**
 * With a folder for each person, pictures come in random order, and the first of each person is a label.
 * @param {HTMLCanvasElement} screen @param {File[]} files @param {number} strangers the share of people who get no name
 * @returns {Feed}
 */
export async function* folder(screen, files, strangers) {
  const path = (file) => file.webkitRelativePath || file.name;
  const pictures = files.filter(({ name }) => PICTURE.test(name) && name[0] !== ".");
  if (!pictures.length) throw new Error("That folder holds no pictures.");
  pictures.sort((one, other) => path(one).localeCompare(path(other), "en", { numeric: true }));
  const personOf = (file) => path(file).split("/").slice(1, -1).at(-1);
  const people = [...new Set(pictures.map(personOf))].filter(Boolean);
  const named = new Set(people.slice(0, Math.ceil(people.length * (1 - strangers))));
  for (const [done, file] of (people.length > 1 ? shuffled(pictures) : pictures).entries()) {
    // The server reads kinds that browsers don't, such as PGM, and then sends back what it saw.
    const image = await createImageBitmap(file).catch(() => null);
    const picture = image ? await snap(screen, image, image.width, image.height) : file;
    const person = people.length > 1 ? personOf(file) : undefined;
    yield { picture, person, names: named.has(person), progress: `${done + 1} of ${pictures.length}: ${path(file)}` };
  }
}
