// The PCA report of a file or of a pasted table.

import { Channel } from "./channel.js";
import { afterPause, announce, byId, save, settings, showDocument } from "./dom.js";
import { options } from "./form.js";

const channel = new Channel(byId("data-status"));
const KEPT_TABLE = "exactpca:table";
let file = null;

function send(product, done) {
  channel.send(`analyze/${product}?${new URLSearchParams({ ...options("data"), name: file.name })}`, file, done);
}

function clear() {
  channel.cancel();
  analyzeSoon.cancel();
  byId("report").replaceChildren();
  byId("products").hidden = true;
  byId("no-data").hidden = Boolean(file);
}

function analyze() {
  clear();
  if (!file) return;
  send("view", ({ report }) => {
    showDocument(byId("report"), report);
    byId("products").hidden = false;
    announce(`The report on ${file.name} is ready.`);
  });
}

const analyzeSoon = afterPause(analyze, 500);

export async function take(chosen) {
  file = null;
  clear();
  if (chosen.size > settings.uploadBytes) {
    return channel.refuse(`the page takes files of up to ${settings.uploadBytes / 1e6} MB; exactpca analyze reads any size`);
  }
  // A browser refuses to read a file again once it has been edited, so every request sends this copy.
  const contents = await chosen.arrayBuffer().catch(() => null);
  if (!contents) return channel.refuse("this cannot be read; choose a file, not a folder");
  file = new File([contents], chosen.name);
  analyze();
}

byId("data").oninput = ({ target }) => {
  if (target === byId("file")) return;
  if (target === byId("table")) file = target.value.trim() ? new File([target.value], "the pasted table") : null;
  clear();
  analyzeSoon();
};
byId("file").onchange = ({ target }) => {
  if (target.files.length) take(target.files[0]);
  target.value = ""; // so that the same file can be chosen again once it is mended
};
byId("example").onclick = async () => {
  const response = await fetch("static/example.csv").catch(() => null);
  if (response?.ok) take(new File([await response.blob()], "made-up exam marks"));
  else channel.refuse("the server does not answer");
};
for (const button of document.querySelectorAll("[data-product]")) {
  button.onclick = () => send(button.dataset.product, save);
}

// A pasted table survives a reload, where the browser allows it, but not the closing of its tab.
try {
  addEventListener("pagehide", () => sessionStorage.setItem(KEPT_TABLE, byId("table").value));
  byId("table").value = sessionStorage.getItem(KEPT_TABLE) ?? "";
} catch {}
if (byId("table").value) {
  byId("table").closest("details").open = true;
  byId("data").oninput({ target: byId("table") });
}
