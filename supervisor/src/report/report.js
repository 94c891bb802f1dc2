// A screencast plays in its own time, except that long pauses are cut and no frame flashes by unseen.
const SHORTEST_MS = 80;
const LONGEST_MS = 800;

for (const image of document.querySelectorAll("img[data-frame]")) {
  image.src = document.getElementById(image.dataset.frame).src;
}

for (const screencast of document.querySelectorAll(".screencast")) {
  const [player, play, slider, time, strip] = [".player", ".play", "input", "output", ".strip"].map((part) => screencast.querySelector(part));
  const frames = [...strip.children];
  let timer = null;

  const show = (index) => {
    const frame = frames[index];
    strip.querySelector(".current")?.classList.remove("current");
    frame.classList.add("current");
    strip.scrollLeft = frame.offsetLeft - strip.clientWidth / 2;
    player.src = frame.src;
    slider.value = index;
    time.value = frame.alt;
  };
  const pause = () => {
    clearTimeout(timer);
    timer = null;
    play.textContent = "Play";
  };
  const playFrom = (index) => {
    show(index);
    if (index + 1 === frames.length) return pause();
    const gap = frames[index + 1].dataset.ms - frames[index].dataset.ms;
    timer = setTimeout(playFrom, Math.min(Math.max(gap, SHORTEST_MS), LONGEST_MS), index + 1);
    play.textContent = "Pause";
  };
  const stopAt = (index) => {
    pause();
    show(index);
  };

  play.onclick = () => (timer ? pause() : playFrom((slider.valueAsNumber + 1) % frames.length));
  slider.oninput = () => stopAt(slider.valueAsNumber);
  frames.forEach((frame, index) => (frame.onclick = () => stopAt(index)));
  show(frames.length - 1);
}

const zoom = document.getElementById("zoom");
zoom.onclick = () => zoom.close();
for (const screen of document.querySelectorAll(".screen")) {
  screen.onclick = () => {
    zoom.replaceChildren(screen.cloneNode(true));
    zoom.querySelector("img").className = "";
    zoom.querySelector(".view")?.removeAttribute("style");
    zoom.showModal();
  };
}
