// Nothing on a page may be cut off: fit tables and formulas to the column, and offer to enlarge
// any figure that had to shrink.
const room = element => element.closest(".cell_output, article").getBoundingClientRect().right - element.getBoundingClientRect().left;
const tooWide = element => element.getBoundingClientRect().width > room(element) + 1;

function fitTable(table) {
  table.classList.remove("tight", "cards");
  if (!tooWide(table)) return;
  table.classList.add("tight");
  if (!tooWide(table)) return;
  const names = [...table.rows[0].cells].map(cell => cell.textContent.trim());
  for (const row of table.tBodies[0].rows)  // counted from the right, as an index may span rows
    [...row.cells].reverse().forEach((cell, i) => { cell.dataset.label = names.at(-1 - i) ?? ""; });
  table.classList.replace("tight", "cards");
}

function fitFormula(box) {
  box.style.zoom = "";
  const formula = box.querySelector("mjx-math"), width = box.closest("p, div, li, td").clientWidth;
  if (formula && formula.offsetWidth > width) box.style.zoom = (width - 4) / formula.offsetWidth;
}

function button(words, action) {
  return Object.assign(document.createElement("button"), {className: "enlarge", textContent: words, onclick: action});
}

function enlarge(image, width) {
  const dialog = Object.assign(document.createElement("dialog"), {className: "enlarged"});
  const copy = Object.assign(new Image(width), {src: image.src, alt: image.alt});
  dialog.append(button("Close", () => dialog.close()), copy);
  dialog.onclose = () => dialog.remove();
  document.body.append(dialog);
  dialog.showModal();
}

function offerToEnlarge(image) {
  // Figures are stored at 144 dots an inch and meant for 90; a slider's are stored at 108.
  const width = image.naturalWidth * 90 / (image.closest(".cartlib-steps") ? 108 : 144);
  image.offer ??= button("⤢ Enlarge this figure", () => enlarge(image, Math.max(width, 600)));
  image.offer.remove();
  if (image.naturalWidth && image.clientWidth < 0.9 * width) (image.closest("a") ?? image).after(image.offer);
}

function fit() {
  document.querySelectorAll("article mjx-container").forEach(fitFormula);
  document.querySelectorAll("article table:not(.indextable)").forEach(fitTable);
  document.querySelectorAll("article img").forEach(offerToEnlarge);
}

addEventListener("load", async () => {
  await window.MathJax?.startup?.promise;
  await document.fonts.ready;
  fit();
  document.body.dataset.fitted = "yes";
});
let fittedWidth = innerWidth;  // a phone also resizes when its address bar slides away
addEventListener("resize", () => { if (fittedWidth != (fittedWidth = innerWidth)) fit(); });
addEventListener("toggle", fit, true);  // a solution was unfolded
addEventListener("cartlib-posed", fit, true);  // another practice problem, with other tables
