import { child, has, isObject, textOf } from "../document/json.js";
import { timeOf } from "../document/times.js";
import { isVersion } from "../document/versions.js";
import { switchField } from "../forms/choices.js";
import { listField, textField, timeField } from "../forms/fields.js";
import { FormModel } from "../forms/model.js";
import { offerWhenComplete } from "../forms/prompt.js";
import { InputError, optional, readLocalTime, readVersion, requiredText } from "../forms/typing.js";
import { Dialog } from "../page/dialog.js";
import { h, redraw } from "../page/dom.js";
import { button, notice } from "../page/parts.js";
import { hasPassed } from "../page/wording.js";
import { MAINTENANCE, UPDATE } from "./status.js";

/** @import { Slot } from "../forms/model.js" */

/**
 * A notice if the end of maintenance doesn't do what it seems to.
 * @param {unknown} value The maintenance flag's.
 */
export function endNotice(value) {
  if (child(value, "enabled") !== true || !has(value, "endsAt")) return undefined;
  const end = child(value, "endsAt");
  const text =
    timeOf(end) === undefined
      ? `Apps can't read the end time “${textOf(end)}”, so the banner never goes by itself, and writes are allowed.`
      : hasPassed(end) && "The end time has passed, so apps show no maintenance. Clear it or move it later.";
  return text && notice("warning", h("p", {}, text));
}

/**
 * A time that may be left empty. It has a button for that, since a phone's picker may have none.
 * @param {Slot} slot
 * @param {string} label
 * @param {{hint: string, clearLabel: string, onRead: () => void}} options
 */
export function clearableTime(slot, label, { hint, clearLabel, onRead }) {
  const clear = () => {
    slot.set(undefined);
    slot.model.redraw(slot.key);
  };
  return h(
    "div",
    { class: "with-button" },
    timeField(slot, label, { read: optional(readLocalTime), hint, onRead }),
    button("Clear", clear, { "aria-label": clearLabel }),
  );
}

/**
 * @param {Slot} value
 * @param {{startField?: HTMLElement, onEdit?: () => void}} [options]
 */
export function maintenanceFields(value, { startField, onEdit } = {}) {
  const ended = h("div", {}, endNotice(value.value));
  const check = () => {
    redraw(ended, endNotice(value.value));
    onEdit?.();
  };
  return [
    h(
      "div",
      { class: "columns" },
      switchField(value.at("enabled"), "Maintenance mode", {
        isRequired: !value.isAbsent,
        detail: "Apps show a banner.",
        onSet: check,
      }),
      switchField(value.at("readOnly"), "Read-only", { detail: "Apps hold back writes meanwhile." }),
    ),
    ...messageFields(value.at("message")),
    h(
      "div",
      { class: "columns" },
      startField,
      clearableTime(value.at("endsAt"), "Ends by itself at", {
        hint: "If empty, it lasts until you turn it off.",
        clearLabel: "Clear the end time",
        onRead: check,
      }),
    ),
    ended,
  ];
}

/** @param {Slot} message Text, or texts by language. */
function messageFields(message) {
  const attributes = { autocapitalize: "sentences", spellcheck: "true" };
  const fields = isObject(message.value)
    ? Object.keys(message.value).map((language) =>
        textField(message.at(language), `Message (${language})`, { isMultiline: true, attributes }),
      )
    : [
        textField(message, "Message", {
          isMultiline: true,
          attributes,
          hint: "If empty, apps use their standard words.",
        }),
      ];
  return [
    ...fields,
    h(
      "div",
      {},
      button("Add a language", () => addLanguage(message), { class: "quiet", icon: "plus" }),
    ),
  ];
}

/** @param {Slot} message */
function addLanguage(message) {
  const dialog = new Dialog("Add a language");
  const { root } = new FormModel({});
  // An untranslated text becomes the English translation, which other languages fall back to. The message is read each
  // time, because a live update can change it while the dialog is open.
  const texts = () => (isObject(message.value) ? message.value : message.isAbsent ? {} : { en: textOf(message.value) });
  const read = (/** @type {string} */ text) => {
    const code = requiredText(text)
      .replaceAll("_", "-")
      .replace(/^[^-]+/, (language) => language.toLowerCase());
    if (!/^[a-z]{2,3}(-[A-Za-z\d]{2,8})*$/.test(code))
      throw new InputError("Use a language code, such as es or pt-BR.");
    if (Object.hasOwn(texts(), code)) throw new InputError("There is already a message in that language.");
    return code;
  };
  for (const name of ["code", "text"]) root.at(name).markIncomplete();
  dialog.body.append(
    textField(root.at("code"), "Language code", { read, attributes: { placeholder: "es" } }),
    textField(root.at("text"), "Message", { read: requiredText, isMultiline: true }),
  );
  offerWhenComplete(dialog, {
    label: "Add",
    action() {
      // Somebody may have added this language since it was typed.
      const code = read(textOf(root.at("code").value));
      dialog.close();
      message.set({ ...texts(), [code]: root.at("text").value });
      message.model.redraw(message.at(code).key);
    },
  });
}

/** @param {Slot} value */
export function updateFields(value) {
  const version = (/** @type {string} */ name, /** @type {string} */ label, /** @type {string} */ hint) =>
    textField(value.at(name), label, {
      read: optional(readVersion),
      hint: (written) =>
        textOf(written) && !isVersion(written) ? "Apps can't read this as a version. Clear it, or type another." : hint,
    });
  return [
    h(
      "div",
      { class: "columns" },
      version("minimumVersion", "Minimum version", "Older apps are locked until they update."),
      version("recommendedVersion", "Recommended version", "Older apps suggest an update."),
      listField(value.at("blockedVersions"), "Blocked versions", {
        isOptional: true,
        allowsSpaces: false,
        readItem: readBlocked,
        hint: "Bad releases, with commas between.",
      }),
      version("minimumOSVersion", "OS that the update needs", "Devices below it are left alone."),
    ),
    textField(value.at("storeURL"), "Store link", {
      hint: "Where the update button goes.",
      attributes: { inputmode: "url", placeholder: "https://" },
    }),
  ];
}

/**
 * Reads one blocked version. A bare number is refused, because `2,1` typed for `2.1` would block both 2 and 1.
 * @param {string} text
 */
function readBlocked(text) {
  if (/^\d+$/.test(text))
    throw new InputError(`“${text}” stands alone. A version has dots, not commas: write 2.1, or ${text}.0.`);
  return readVersion(text);
}

export const OPERATIONAL_FORMS = new Map([
  [MAINTENANCE, maintenanceFields],
  [UPDATE, updateFields],
]);
