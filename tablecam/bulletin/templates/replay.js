"use strict";
// Every mark is already in the page with the frames that show it. This only chooses among them.
const part = (id) => document.getElementById(id);
const slider = part("slider");

function startReplay() {
  const marks = [...part("marks").children, ...part("earlier").content.firstElementChild.children]
    .map((node) => {
      const [layer, first, last] = node.dataset.span.split(" ").map(Number);
      return { node, layer, first, last };
    })
    .sort((one, other) => one.layer - other.layer);
  const withPhoto = part("with-photo");

  function show(wanted) {
    slider.value = wanted;
    const frame = slider.valueAsNumber;
    const due = marks.filter((mark) => mark.first <= frame && frame <= mark.last);
    const shown = due.filter((mark) => mark.layer > 0 || withPhoto.checked);
    part("marks").replaceChildren(...shown.map((mark) => mark.node));
    part("map").classList.toggle("photographed", shown.some((mark) => mark.layer === 0));
    if (withPhoto) withPhoto.disabled = !due.some((mark) => mark.layer === 0);

    const told = part(`turn-${frame}`)?.querySelector(".told").cloneNode(true);
    part("caption").firstElementChild.replaceWith(part("headings").content.children[frame].cloneNode(true));
    part("story").replaceChildren(...(told?.childNodes ?? []));
    slider.setAttribute("aria-valuetext", part("moment").textContent);
    for (const end of ["x1", "x2"]) part("cursor").setAttribute(end, `${(100 * frame) / slider.max}%`);
  }

  slider.addEventListener("input", () => show(slider.value));
  withPhoto?.addEventListener("change", () => show(slider.value));
  part("back").addEventListener("click", () => show(slider.valueAsNumber - 1));
  part("on").addEventListener("click", () => show(slider.valueAsNumber + 1));
  for (const link of document.querySelectorAll("[data-frame]")) {
    link.addEventListener("click", () => show(link.dataset.frame));
  }
  part("controls").hidden = false;
  show(slider.max);
}

if (slider) startReplay();
