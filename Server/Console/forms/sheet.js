import { child, isObject, itemsOf } from "../document/json.js";
import { focusKey, h, redraw } from "../page/dom.js";

/** @import { Child } from "../page/dom.js" */

/** Objects that were made only to hold a member, and go again with their last one. */
const madeOnDemand = new WeakSet();

/** A JSON value that a form edits in place, so that whatever no field touches stays as it was. */
export class Sheet {
  /** @type {Map<string, string>} Text that isn't yet a valid value, by slot. */
  unread = new Map();
  /** @type {Map<string, unknown>} What was switched away from, in case the user switches back, and what is unfolded. */
  aside = new Map();
  onEdit = () => {};
  /** @type {(focus?: string) => void} */
  redraw = () => {};

  /** @param {unknown} value */
  constructor(value) {
    this.value = value;
  }

  get root() {
    return new Slot(this, []);
  }

  /**
   * @param {(root: Slot) => Child[]} draw
   * @param {HTMLElement} [element]
   */
  mount(draw, element = h("div", { class: "stack" })) {
    this.redraw = (focus) => {
      redraw(element, draw(this.root));
      if (focusKey(element, focus)) document.activeElement?.scrollIntoView({ block: "nearest" });
    };
    this.redraw();
    return element;
  }
}

/** A place in a sheet. */
export class Slot {
  /**
   * @param {Sheet} sheet
   * @param {(string | number)[]} path
   */
  constructor(sheet, path) {
    this.sheet = sheet;
    this.path = path;
    this.key = path.map((step) => `${JSON.stringify(step)}/`).join("");
  }

  /** @param {string | number} step */
  at(step) {
    return new Slot(this.sheet, [...this.path, step]);
  }

  get value() {
    return this.path.reduce(child, this.sheet.value);
  }

  /** In a document, null counts as absent. */
  get isAbsent() {
    return this.value === undefined || this.value === null;
  }

  get items() {
    return itemsOf(this.value).map((_, index) => this.at(index));
  }

  /** @param {unknown} value Undefined removes the member. */
  set(value) {
    for (const key of this.sheet.unread.keys()) if (key.startsWith(this.key)) this.sheet.unread.delete(key);
    this.#write(value);
    this.sheet.onEdit();
  }

  /** @param {unknown} value */
  #write(value) {
    const step = this.path.at(-1);
    if (step === undefined) return void (this.sheet.value = value);
    const parent = new Slot(this.sheet, this.path.slice(0, -1));
    const holder = parent.value;
    if (value === undefined) {
      if (!isObject(holder)) return;
      Reflect.deleteProperty(holder, step);
      if (madeOnDemand.has(holder) && !Object.keys(holder).length) parent.#write(undefined);
      return;
    }
    if (typeof step === "string" && !isObject(holder)) {
      const made = {};
      madeOnDemand.add(made);
      parent.#write(made);
    }
    Object.defineProperty(parent.value, step, { value, enumerable: true, writable: true, configurable: true });
  }

  /** Marks the slot's field as one that has to be filled in. */
  demand(text = "") {
    this.sheet.unread.set(this.key, text);
    this.sheet.onEdit();
  }

  /**
   * Removes the value, and remembers it for `restore`.
   * @param {unknown} [replacement]
   */
  setAside(replacement) {
    if (!this.isAbsent && !this.sheet.unread.has(this.key)) this.sheet.aside.set(this.key, this.value);
    this.set(replacement);
  }

  /** @param {unknown} otherwise */
  restore(otherwise) {
    this.set(this.sheet.aside.get(this.key) ?? otherwise);
  }

  /** @param {unknown} item */
  append(item) {
    this.#write([...itemsOf(this.value), item]);
    this.sheet.onEdit();
    return this.at(this.items.length - 1);
  }

  /** @param {number} index */
  remove(index) {
    this.#arrange([...this.items.keys()].filter((other) => other !== index));
  }

  /**
   * @param {number} a
   * @param {number} b
   */
  swap(a, b) {
    this.#arrange([...this.items.keys()].map((index) => (index === a ? b : index === b ? a : index)));
  }

  /**
   * Half-typed text moves with its item.
   * @param {number[]} order The old positions of the items that stay.
   */
  #arrange(order) {
    const items = itemsOf(this.value);
    for (const notes of /** @type {Map<string, unknown>[]} */ ([this.sheet.unread, this.sheet.aside])) {
      const within = [...notes].filter(([key]) => key.startsWith(this.key));
      for (const [key] of within) notes.delete(key);
      for (const [key, note] of within) {
        const rest = key.slice(this.key.length);
        const index = order.indexOf(parseInt(rest));
        if (index >= 0) notes.set(this.key + rest.replace(/^\d+/, String(index)), note);
      }
    }
    this.#write(order.map((index) => items[index]));
    this.sheet.onEdit();
  }
}
