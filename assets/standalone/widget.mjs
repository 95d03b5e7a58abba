// The notebook's end of nodelens.view. The viewer is in a frame, where no style or key of the notebook reaches it.

const TRAITS = ["_state", "_selected", "camera"];

/** @param {{model: any, el: HTMLElement}} widget */
function render({ model, el }) {
  const frame = Object.assign(document.createElement("iframe"), { title: "Network", srcdoc: model.get("_page") });
  const asker = Math.random(); // one view may be on show in several places
  const post = (/** @type {object} */ message) => frame.contentWindow?.postMessage(message, "*");
  const resize = () => {
    frame.style.cssText = `width: 100%; height: ${model.get("height")}px; border: 1px solid #8884; box-sizing: border-box`;
  };

  function sendTraits() {
    const isDark = document.body.dataset.jpThemeLight === "false" || document.body.classList.contains("vscode-dark");
    post({ traits: { isDark, ...Object.fromEntries(TRAITS.map((name) => [name, model.get(name)])) } });
  }

  /** @param {any} answer @param {DataView[]} buffers */
  function sendAnswer(answer, [bytes] = []) {
    const packet = bytes?.buffer.slice(bytes.byteOffset, bytes.byteOffset + bytes.byteLength);
    if (answer.asker === asker) post({ answer: { ...answer, packet } });
  }

  let isSetting = false;
  const onChange = () => isSetting || sendTraits();

  /** @param {MessageEvent} message */
  function listen({ source, data: { isReady, request, set } }) {
    if (source !== frame.contentWindow) return;
    if (isReady) sendTraits();
    if (request) model.send({ ...request, asker });
    if (!set) return;
    isSetting = true;
    model.set(set.name, set.value);
    isSetting = false;
    model.save_changes();
  }

  for (const name of TRAITS) model.on(`change:${name}`, onChange);
  model.on("change:height", resize);
  model.on("msg:custom", sendAnswer);
  addEventListener("message", listen);
  resize();
  el.append(frame);
  return () => removeEventListener("message", listen);
}

export default { render };
