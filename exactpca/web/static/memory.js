// Keeps what was typed: the problem in the address, and the answer in the browser's history and storage.

const LAST = "exactpca:last";
const keyOf = (problem) => `exactpca:answer:${JSON.stringify(problem)}`;

// A browser may refuse storage, or too many changes of address. The page then works on without them.
function attempt(work) {
  try {
    return work();
  } catch {
    return null;
  }
}

const stored = (key) => attempt(() => JSON.parse(localStorage.getItem(key)));
const store = (key, value) => attempt(() => localStorage.setItem(key, JSON.stringify(value)));

// After the #, so that a link is never sent to a server and has no limit of a server's on its length.
export function linkTo(problem, view) {
  return `${location.origin}${location.pathname}#${new URLSearchParams({ ...problem, view })}`;
}

export const answerTo = (problem) => history.state?.answer ?? stored(keyOf(problem)) ?? {};

export function keepPlace(problem, view, answer) {
  attempt(() => history.replaceState({ answer }, "", linkTo(problem, view)));
  store(LAST, { problem, view, answer });
}

export function keepAnswer(problem, answer, { overwrite }) {
  const isBlank = !Object.values(answer).some((text) => text.trim());
  if (overwrite && isBlank) attempt(() => localStorage.removeItem(keyOf(problem)));
  else if (overwrite || !(isBlank || stored(keyOf(problem)))) store(keyOf(problem), answer);
}

// Leaves the present problem and its answer one press of Back away.
export function turnPage() {
  attempt(() => history.pushState(null, ""));
}

export function recall() {
  const { view, ...problem } = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  return "task" in problem ? { problem, view } : stored(LAST);
}
