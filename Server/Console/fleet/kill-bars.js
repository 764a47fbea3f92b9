import { h, redraw } from "../page/dom.js";
import { button, foldaway } from "../page/parts.js";
import { count, numberInWords, timeInWords } from "../page/wording.js";
import { flagLink, simulatedBadge } from "./parts.js";
import { versionTable } from "./version-table.js";
import { shareInWords, totalDevices, versionName } from "./wording.js";

/** @import { Environment } from "../server/environment.js" */
/** @import { KillFeed } from "./kill-feed.js" */
/** @import { Kill, Kills, Totals } from "./types.js" */

/** How many waiting versions a bar names. The rest are in a table. */
const NAMED_VERSIONS = 3;
/** How many bars are shown until the older ones are asked for. */
const NEWEST_KILLS = 3;

/** A live bar for each of some kills. It stays hidden until there is a kill to show, and a device has ever reported. */
export class KillBars {
  #list = h("div", { class: "kill-bars" });
  #staleNote = h("p", { class: "note" });
  /** @type {Map<string, KillBar>} */
  #bars = new Map();
  #limit = NEWEST_KILLS;
  #showOlder = button("Show older kills", () => this.#expand(), { class: "quiet" });

  /**
   * @param {KillFeed} feed
   * @param {(key: string) => boolean} includes
   * @param {(content: HTMLElement[]) => HTMLElement} surround Makes the element that holds the bars.
   */
  constructor(feed, includes, surround) {
    this.environment = feed.environment;
    this.includes = includes;
    this.element = surround([this.#list, this.#showOlder, this.#staleNote]);
    this.element.hidden = true;
    feed.add(this);
  }

  /** @param {string} key */
  #wants = (key) => this.includes(key) && this.environment.snapshot.flags.get(key)?.killed === true;

  isInterested() {
    return [...this.environment.snapshot.flags.keys()].some(this.#wants);
  }

  /**
   * @param {Kills | undefined} figures
   * @param {boolean} isStale
   */
  show(figures, isStale) {
    const earlier = this.#bars;
    this.#bars = new Map();
    if (figures?.firstDay) {
      for (const kill of figures.kills.filter(({ key }) => this.#wants(key))) {
        const bar = earlier.get(kill.key) ?? new KillBar(this.environment, kill.key);
        bar.show(kill, figures);
        this.#bars.set(kill.key, bar);
      }
    }
    this.#arrange();
    this.#staleNote.textContent = isStale ? "These figures can't be updated just now. The kill still holds." : "";
    this.element.hidden = !this.#bars.size;
  }

  #expand() {
    this.#limit = Infinity;
    this.#arrange();
    this.#list.children[NEWEST_KILLS].querySelector("a")?.focus();
  }

  /** Leaves the list alone unless it has other bars. Replacing them on every poll could swallow a click. */
  #arrange() {
    const elements = [...this.#bars.values()].slice(0, this.#limit).map(({ element }) => element);
    const { children } = this.#list;
    if (elements.length !== children.length || elements.some((element, index) => element !== children[index])) {
      redraw(this.#list, elements);
    }
    this.#showOlder.hidden = elements.length === this.#bars.size;
  }
}

class KillBar {
  #reach = h("span");
  #progress = h("progress", { max: 100, "aria-hidden": "true" });
  #details = h("div", { class: "stack tight" });
  #table = versionTable("Devices still waiting");
  #allWaiting = foldaway("All waiting versions", this.#table.element);
  /** A screen reader hears of each quarter that is passed, since every poll's figure would be too much. */
  #announcement = h("span", { class: "unseen", "aria-live": "polite" });
  #quarter = -1;
  #drawn = "";

  /**
   * @param {Environment} environment
   * @param {string} key
   */
  constructor(environment, key) {
    this.element = h(
      "div",
      { class: "kill-bar", role: "group", "aria-label": `The kill of ${key}` },
      h("p", {}, "The kill of ", flagLink(environment, key), " ", this.#reach),
      this.#progress,
      this.#details,
      this.#allWaiting,
      this.#announcement,
    );
  }

  /**
   * @param {Kill} kill
   * @param {Totals} totals
   */
  show(kill, totals) {
    const state = JSON.stringify([kill, totals.devices, totals.simulated]);
    if (state === this.#drawn) return;
    this.#drawn = state;

    const { arrived, waiting } = kill;
    // Forged reports can make the counts disagree. The larger total keeps the share below 100% while any device waits.
    const devices = Math.max(totals.devices, arrived + totalDevices(waiting));
    redraw(
      this.#reach,
      devices > 0
        ? ["is on ", h("strong", {}, shareInWords(arrived, devices)), " of the devices seen today"]
        : "is published. No device has reported today.",
    );
    const quarter = devices > 0 ? Math.floor((4 * arrived) / devices) : 0;
    if (this.#quarter >= 0 && quarter > this.#quarter) {
      this.#announcement.textContent = `The kill of ${kill.key} has reached ${shareInWords(arrived, devices)}.`;
    }
    this.#quarter = quarter;
    this.#progress.hidden = devices === 0;
    this.#progress.value = visiblePercent(arrived, devices);
    this.#progress.classList.toggle("complete", arrived >= devices);
    redraw(
      this.#details,
      waiting.length > 0 && waitingLine(waiting),
      h(
        "p",
        { class: "note" },
        devices > 0 && `${numberInWords(arrived)} of ${count(devices, "device")} · `,
        `Killed ${timeInWords(kill.time)} `,
        simulatedBadge(totals),
      ),
    );
    this.#allWaiting.hidden = waiting.length <= NAMED_VERSIONS;
    this.#table.show(waiting, devices);
  }
}

/**
 * How much of the bar to fill. A single device on either side still leaves a sliver that can be seen.
 * @param {number} arrived
 * @param {number} devices
 */
function visiblePercent(arrived, devices) {
  if (arrived <= 0) return 0;
  return arrived >= devices ? 100 : Math.min(99, Math.max(1, (100 * arrived) / devices));
}

/** @param {Kill["waiting"]} waiting */
function waitingLine(waiting) {
  const rest = waiting.slice(NAMED_VERSIONS);
  const groups = waiting.slice(0, NAMED_VERSIONS).map((item) => ({ name: versionName(item), devices: item.devices }));
  if (rest.length) groups.push({ name: count(rest.length, "other version"), devices: totalDevices(rest) });
  const parts = groups.flatMap(({ name, devices }, index) => [
    index > 0 && " · ",
    h("span", {}, `${numberInWords(devices)} on ${name}`),
  ]);
  return h("p", { class: "waiting" }, "Still waiting: ", parts);
}
