// One kind of request, with the place that shows how it is going. A new request gives up the one before it, so a
// late reply can never be shown against newer input.

import { announce, element, refusal } from "./dom.js";

const QUIET_MILLISECONDS = 400;
const UNREACHABLE = "the server does not answer; start exactpca serve again. What you typed is still here";

function button(words, onclick) {
  return Object.assign(element("button", "small", words), { type: "button", onclick });
}

async function post(path, body, signal) {
  const isFile = body instanceof Blob;
  const response = await fetch(`api/${path}`, {
    method: "POST",
    headers: { "Content-Type": isFile ? "application/octet-stream" : "application/json" },
    body: isFile ? body : JSON.stringify(body),
    signal,
  });
  const name = response.headers.get("Content-Disposition")?.split("filename=")[1];
  if (name) return { blob: await response.blob(), name };
  const reply = await response.json().catch(() => ({ error: `the server replied ${response.status}` }));
  return { ...reply, mayPass: response.status === 503 };
}

export class Channel {
  #controller;

  constructor(status) {
    this.status = status;
  }

  cancel() {
    this.#controller?.abort();
    this.status.replaceChildren();
  }

  say(text) {
    this.cancel();
    this.status.append(element("p", "help", text));
    announce(text);
  }

  refuse(message, retry) {
    this.cancel();
    this.status.append(refusal(message));
    if (retry) this.status.append(button("Try again", retry));
    announce(message.split("\n")[0]);
  }

  // Calls `done` with the reply, or `failed` once the reason is shown, or neither if the request is given up.
  async send(path, body, done, failed = () => {}) {
    this.cancel();
    const { signal } = (this.#controller = new AbortController());
    const retry = () => this.send(path, body, done, failed);
    const stop = () => {
      this.say("Stopped.");
      this.status.appendChild(button("Try again", retry)).focus();
      failed();
    };
    const timer = setTimeout(() => {
      if (!signal.aborted) this.status.append(element("p", "working", "Working… ", button("Stop", stop)));
    }, QUIET_MILLISECONDS);
    const reply = await post(path, body, signal).catch(() => ({ error: UNREACHABLE, mayPass: true }));
    clearTimeout(timer);
    if (signal.aborted) return;
    this.status.replaceChildren();
    if (!reply.error) return done(reply);
    this.refuse(reply.error, reply.mayPass && retry);
    failed();
  }
}
