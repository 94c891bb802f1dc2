// Makes a viewer of the report. The list, the chosen step, the timeline and the address all show one place.

import { find } from "../shared/dom.js";
import { readAddress, writeAddress } from "./address.js";
import { Enlarged } from "./enlarged.js";
import { StepList } from "./list.js";
import { StepPane } from "./step.js";
import { Tabs } from "./tabs.js";
import { Timeline } from "./timeline.js";
import { moments, momentsOf, sourceOf } from "./trace.js";

for (const image of document.querySelectorAll("img")) {
  if (!image.hasAttribute("src")) image.src = sourceOf(Number(image.dataset.picture));
}

const failure = document.getElementById("failure");
const failedStep = failure ? Number(failure.dataset.step) : undefined;
const failureFigures = [...(failure?.querySelectorAll(".figures") ?? [])];
const firstStep = failedStep ?? moments.find((moment) => moment.isMain && !moment.isBlank)?.step ?? 0;
/** @type {import("./address.js").Place} */
let shown = {};

const enlarged = new Enlarged();
for (const group of document.querySelectorAll(".figures")) enlarged.offer(group);
const list = new StepList((step) => stopAndGo({ step }));
const tabs = new Tabs((tab) => stopAndGo({ ...shown, tab }));
const timeline = new Timeline(list.items, (moment) => go(placeOf(moment)));
const pane = new StepPane(
  (moment) => stopAndGo(placeOf(moment)),
  (picture, click) => {
    timeline.pause();
    enlarged.open([picture], 0, click);
  },
);

/** @param {import("./trace.js").Moment} moment */
function placeOf(moment) {
  return { step: moment.step, frame: moment.isMain ? undefined : momentsOf(moment.step).indexOf(moment) };
}

/** @param {import("./address.js").Place} place What it lacks, or this report does not have, gets its default. */
function show(place) {
  const step = place.step !== undefined && place.step < list.items.length ? place.step : firstStep;
  const moment = momentsOf(step)[place.frame ?? -1] ?? momentsOf(step).find(({ isMain }) => isMain);
  shown = { step, ...(moment && placeOf(moment)), tab: tabs.choose(place.tab) };
  pane.show(step, list.items[step], moment, step === failedStep ? failureFigures : []);
  timeline.show(moment);
  list.choose(step);
}

/** @param {import("./address.js").Place} place */
function go(place) {
  show(place);
  writeAddress(shown);
}

/** @param {import("./address.js").Place} place */
function stopAndGo(place) {
  timeline.pause();
  go(place);
}

addEventListener("hashchange", () => {
  enlarged.close();
  stopAndGo(readAddress());
});
find("#no-script", HTMLElement).remove();
document.body.classList.add("viewer");
show(readAddress());
