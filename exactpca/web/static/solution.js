// The worked solution, a step at a time.

import { Channel } from "./channel.js";
import { announce, byId, element, focusOn, save, showDocument } from "./dom.js";
import { ask } from "./form.js";

const channel = new Channel(byId("solution-status"));
const exporting = new Channel(byId("export-status"));
const list = byId("steps");
let steps = [];
let showsAll = false;
let isCurrent = false;

function showUpTo(count) {
  while (list.children.length > count) list.lastChild.remove();
  for (const html of steps.slice(list.children.length, count)) {
    showDocument(list.appendChild(element("div", "step")), html);
  }
  const shown = list.children.length;
  byId("stepping").hidden = steps.length < 2;
  byId("next").hidden = byId("all").hidden = shown === steps.length;
  byId("restart").hidden = shown < 2;
  byId("count").textContent = `Step ${shown} of ${steps.length}`;
  Object.assign(byId("progress"), { max: steps.length || 1, value: shown });
  list.classList.toggle("finished", shown === steps.length);
}

function advance(count) {
  const first = list.children.length;
  showUpTo(count);
  byId("stepping").scrollIntoView({ block: "nearest" });
  focusOn(list.children[first]);
}

export function forget() {
  channel.cancel();
  exporting.cancel();
  isCurrent = false;
  steps = [];
  showUpTo(0);
}

export function fromTheStart() {
  showsAll = false;
}

export function load() {
  if (isCurrent) return;
  isCurrent = true;
  channel.send("solve", ask("working"), (reply) => {
    steps = reply.steps;
    showUpTo(showsAll ? steps.length : 1);
  });
}

byId("next").onclick = () => {
  showUpTo(list.children.length + 1);
  // The focus stays on the button, so that Enter walks on; a screen reader is told the title of the step.
  if (byId("next").hidden) return focusOn(list.lastChild);
  byId("stepping").scrollIntoView({ block: "nearest" });
  list.lastChild.scrollIntoView({ block: "nearest" });
  announce(list.lastChild.querySelector("h2")?.textContent ?? "");
};
byId("all").onclick = () => {
  showsAll = true;
  advance(steps.length);
};
byId("restart").onclick = () => {
  fromTheStart();
  showUpTo(0);
  advance(1);
};
document.querySelector("[data-group=working]").onchange = () => {
  forget();
  load();
};
for (const button of document.querySelectorAll("[data-format]")) {
  button.onclick = () => exporting.send("export", { ...ask("working"), format: button.dataset.format }, save);
}
