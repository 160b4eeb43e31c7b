// Typeset the formulas, fit each slide, and then start the show.
window.MathJax = {
  options: { enableMenu: false, enableAssistiveMml: false },
  startup: {
    elements: [".math"], // dollar signs in a table are text
    async pageReady() {
      await MathJax.startup.defaultPageReady();
      await Promise.allSettled([document.fonts.ready, ...[...document.images].map(i => i.decode())]);
      document.querySelectorAll(".thing").forEach(fit);
      await Reveal.initialize({
        width: 1280, height: 720, margin: 0, maxScale: 4, center: false, transition: "none",
        controls: false, hash: true, slideNumber: "c/t", scrollActivationWidth: null,
        keyboard: { 38: () => step(-1), 40: () => step(1) }, // up and down
        plugins: [RevealZoom], zoomKey: "shift",
      });
    },
  },
};

// A long call in a table may wrap after its bracket, so that the table needs less shrinking.
for (const code of document.querySelectorAll("td code")) {
  code.innerHTML = code.innerHTML.replace(/\((?!\))/g, "(<wbr>");
}

function fit(thing) {
  const image = thing.querySelector("img");
  if (image && image.naturalHeight > Math.max(720, 0.8 * image.naturalWidth)) {
    thing.parentNode.classList.add("tall");
  }
  const spills = () => thing.scrollWidth > thing.clientWidth || thing.scrollHeight > thing.clientHeight;
  for (let size = parseInt(getComputedStyle(thing).fontSize); size > 0 && spills(); size--) {
    thing.style.fontSize = `${size - 1}px`;
  }
}

function step(by) {
  const slider = Reveal.getCurrentSlide().querySelector("input");
  slider?.stepUp(by);
  slider?.dispatchEvent(new Event("input"));
}

// A slider with the focus takes the arrows. The space bar and a clicker must still turn the slide.
for (const slider of document.querySelectorAll(".thing input")) {
  slider.dataset.preventSwipe = "";
  slider.addEventListener("keydown", event => {
    const turn = { " ": Reveal.next, PageDown: Reveal.next, PageUp: Reveal.prev }[event.key];
    if (!turn) return;
    event.preventDefault();
    event.stopPropagation();
    slider.blur();
    turn();
  });
}
