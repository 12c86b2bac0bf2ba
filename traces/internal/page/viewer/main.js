// Starts the page. This is the only file that does anything as it loads.

/** @import {Run} from "./types.js" */
import { find } from "./dom.js";
import { Page } from "./page.js";
import { unpackTrace } from "./trace.js";

function offerThemes() {
  const { dataset } = document.documentElement;
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const followSystem = () => (dataset.theme = dark.matches ? "dark" : "light");
  followSystem();
  dark.addEventListener("change", followSystem);
  find("#theme").addEventListener("click", () => (dataset.theme = dataset.theme === "dark" ? "light" : "dark"));
}

async function buildPage() {
  /** @type {Run} */
  const run = JSON.parse(find("#run").textContent);
  const trace = await unpackTrace(find("#trace").dataset.gzip ?? "", run);
  new Page(run, trace).address.start();
  find("main").ariaBusy = "false";
}

offerThemes();
await buildPage();
