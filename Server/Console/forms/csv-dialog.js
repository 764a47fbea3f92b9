import { copy, same, textOf } from "../document/json.js";
import { Dialog } from "../page/dialog.js";
import { h, redraw } from "../page/dom.js";
import { notice } from "../page/parts.js";
import { count } from "../page/wording.js";
import { checkbox, segmented, selectField } from "./choices.js";
import { MAX_MEGABYTES, columnOf, fileText, layoutOf, rowsOf, separatorOf } from "./csv.js";
import { blockingNotice, labelled } from "./fields.js";
import { InputError } from "./typing.js";

/** @import { Child } from "../page/dom.js" */
/** @import { Slot } from "./model.js" */
/** @typedef {{separator: string, hasHeader?: boolean, column?: number, replaces: boolean}} Choices What is left out is guessed. */
/**
 * What the dialog says and offers about who gets to see the list.
 * @typedef {object} ImportPrivacy
 * @property {boolean} isPublic Whether apps would download the list, as its draft stands.
 * @property {(items: unknown[]) => Child} draw
 * @property {() => void} apply Called when the list is imported.
 */

const PREVIEW_ITEMS = 5;
const MAX_COLUMNS = 200;

/** @type {[string, string][]} */
const SEPARATOR_NAMES = [
  [",", "Commas"],
  [";", "Semicolons"],
  ["\t", "Tabs"],
  ["", "Nothing: one column"],
];

/**
 * Fills a clause's list from one column of a CSV file. The file is read in the browser, and only that column is sent.
 * @param {Slot} list
 * @param {string} attribute What the list is compared with.
 * @param {string} focus The key of the control to go back to.
 * @param {ImportPrivacy} privacy
 */
export function importList(list, attribute, focus, privacy) {
  const dialog = new Dialog("Import a CSV file");
  const first = list.value;
  const before = copy(list.model.value);
  const existing = [first ?? []].flat().filter((item) => Array.isArray(first) || item !== "");
  const content = h("div", { class: "stack" });

  /**
   * Shows what `draw` adds. If it refuses the file, the cause is shown under whatever it had added by then.
   * @param {(parts: Child[]) => void | Promise<void>} draw
   */
  async function show(draw) {
    /** @type {Child[]} */
    const parts = [];
    try {
      await draw(parts);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      parts.push(blockingNotice(h("p", {}, error.message)));
      dialog.offer({ dismiss: "Cancel" });
    }
    redraw(content, parts);
  }

  /**
   * @param {Child[]} parts
   * @param {string} text
   * @param {Choices} choices
   */
  function drawFile(parts, text, choices) {
    const change = (/** @type {Partial<Choices>} */ other) =>
      show((next) => drawFile(next, text, { ...choices, ...other }));
    const settings = h(
      "div",
      { class: "columns narrow" },
      selectField({
        key: "separator",
        label: "Separated by",
        options: SEPARATOR_NAMES,
        chosen: choices.separator,
        choose: (separator) => change({ separator, column: undefined }),
      }),
    );
    parts.push(settings);
    const rows = rowsOf(text, choices.separator);
    const guess = layoutOf(rows, attribute);
    const { hasHeader = guess.hasHeader, column = guess.column } = choices;
    const width = Math.min(
      MAX_COLUMNS,
      rows.reduce((most, { cells }) => Math.max(most, cells.length), 1),
    );
    /** @type {[number, string][]} */
    const options = Array.from({ length: width }, (_, index) => {
      const first = rows[0]?.cells[index] ?? "";
      return [index, hasHeader && first ? first : `Column ${index + 1}${first && ` (${first})`}`];
    });
    settings.append(
      selectField({ key: "column", label: "Column", options, chosen: column, choose: (column) => change({ column }) }),
    );
    parts.push(
      checkbox({
        key: "header",
        label: "The first row is a header",
        isOn: hasHeader,
        set: (hasHeader) => change({ hasHeader }),
      }),
    );

    const found = columnOf(rows.slice(hasHeader ? 1 : 0), column);
    // An item that the list has already keeps its type: 42 stays a number.
    const known = new Map(existing.map((item) => [textOf(item), item]));
    const result = choices.replaces
      ? found.items.map((item) => known.get(item) ?? item)
      : [...existing, ...found.items.filter((item) => !known.has(item))];
    parts.push(preview(found), ...doubts(found.items, choices.separator), privacy.draw(found.items));
    if (existing.length) {
      parts.push(
        segmented({
          key: "replaces",
          label: `The list has ${count(existing.length, "value")}, and will have ${result.length.toLocaleString("en")}`,
          options: [
            [false, "Add to them"],
            [true, "Replace them"],
          ],
          chosen: choices.replaces,
          choose: (replaces) => change({ replaces }),
        }),
      );
    }
    dialog.offer({
      label: "Import",
      action() {
        // An untouched form follows live updates. The import would then undo somebody's change to the list or, if they
        // moved its rule, write to the list that has taken its place, even one with the same values.
        if (!same(list.model.value, before)) {
          dialog.offer({ dismiss: "Cancel" });
          throw new Error(
            "Somebody changed or moved this list, or what is around it. Nothing was imported, so cancel and try again.",
          );
        }
        dialog.close();
        privacy.apply();
        list.set(result);
        list.model.redraw(focus);
      },
    });
  }

  /** @type {HTMLInputElement} */
  const input = h("input", {
    type: "file",
    onchange: () =>
      dialog.attempt(() =>
        show(async (parts) => {
          const file = input.files?.[0];
          dialog.offer({ dismiss: "Cancel" });
          if (!file) return;
          const text = await fileText(file);
          drawFile(parts, text, { separator: separatorOf(text), replaces: false });
        }),
      ),
  });
  const reach = privacy.isPublic ? "Apps download the whole list." : "Apps don't download it.";
  const limit = `Up to ${MAX_MEGABYTES} MB. Only the column that you choose goes into the draft. ${reach}`;
  dialog.body.append(labelled("File", input, false, h("p", { class: "note" }, limit)), content);
  dialog.offer({ dismiss: "Cancel" });
}

/** @param {ReturnType<typeof columnOf>} column */
function preview({ items, empty, repeated }) {
  const skipped = [repeated && count(repeated, "repeat"), empty && count(empty, "empty cell")].filter(Boolean);
  return h(
    "section",
    { class: "preview", "aria-label": "Preview" },
    h(
      "p",
      { role: "status" },
      h("strong", {}, count(items.length, "value")),
      skipped.length > 0 && `, leaving out ${skipped.join(" and ")}`,
    ),
    h(
      "ul",
      { class: "mono" },
      items.slice(0, PREVIEW_ITEMS).map((item) => h("li", {}, item)),
    ),
    items.length > PREVIEW_ITEMS &&
      h("p", { class: "muted" }, `And ${(items.length - PREVIEW_ITEMS).toLocaleString("en")} more.`),
  );
}

/**
 * Notices of values that may be right, but more likely come from a mistake that is beyond the preview's first rows.
 * @param {string[]} items
 * @param {string} separator
 */
function doubts(items, separator) {
  const joined = !separator && items.find((item) => /[,;\t]/.test(item));
  // A spreadsheet keeps 15 digits of a number, and writes zeros for the rest.
  const long = items.filter((item) => /^\d{16,}$/.test(item));
  const rounded = long.every((item) => /^\d{15}0+$/.test(item)) && long[0];
  return [
    joined && `“${joined}” is taken as one value. If it is several, choose what separates them.`,
    rounded && `Long numbers such as ${rounded} all end in zeros. A spreadsheet may have rounded them.`,
  ].map((text) => text && notice("warning", h("p", {}, text)));
}
