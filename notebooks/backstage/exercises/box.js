function answerBox(box, {name, problems, written, unread, wrong}) {
  const notice = box.querySelector(".notice");
  if (!notice) return;  // JupyterLab may run a script twice
  const look = "font: inherit; color: inherit; background: none; padding: 0.3em 0.6em; border: 1px solid #888; border-radius: 0.3em";
  notice.outerHTML = `<form style="display: flex; flex-wrap: wrap; gap: 0.5em; align-items: center; margin: 0.6em 0 0">
    <label><span></span> <input autocomplete="off" placeholder="a number" style="${look}; box-sizing: border-box; width: 7em"></label>
    <button style="${look}; cursor: pointer">Check</button>
    <button type="button" style="${look}; cursor: pointer">Another problem</button> <small></small>
  </form><p role="status" aria-live="polite" style="min-height: 1.5em; margin: 0.3em 0"></p>`;
  const form = box.querySelector("form"), verdict = box.querySelector("[role=status]");
  const [input, , another] = form.elements, place = form.querySelector("small");
  form.querySelector("span").textContent = `Your answer to ${name}`;
  let current = 0;

  function mark(text) {
    const parts = text.replaceAll("\u2212", "-").match(written);
    if (!parts || !Number(parts[2] ?? 1)) return unread;
    const number = parts[1] / (parts[2] ?? 1) / (parts[3] ? 100 : 1);
    return problems[current].verdicts.find(([at, reach]) => Math.abs(number - at) <= reach)?.[2] ?? wrong;
  }

  function pose(index) {
    const {seed, question, solution} = problems[current = index];
    box.querySelector(".question").innerHTML = question;
    box.querySelector("details").open = false;
    box.querySelector("details > div").innerHTML = solution;
    place.textContent = `${index + 1} of ${problems.length}, seed ${seed}`;
    input.value = verdict.textContent = "";
    box.dispatchEvent(new Event("cartlib-posed"));
  }

  form.onsubmit = event => { event.preventDefault(); verdict.textContent = mark(input.value); };
  input.oninput = () => { verdict.textContent = ""; };
  // JupyterLab takes plain keys for commands. It may keep Escape, Shift+Enter and the like.
  form.onkeydown = event => {
    const command = event.ctrlKey || event.metaKey || event.altKey || event.key == "Escape";
    if (!command && !(event.shiftKey && event.key == "Enter")) event.stopPropagation();
  };
  another.onclick = () => pose((current + 1) % problems.length);
  if (problems.length > 1) pose(0); else another.remove();
}
