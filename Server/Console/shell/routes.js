/** @typedef {{environment: string, page: string, name?: string}} Route */
/**
 * @typedef {object} View
 * @property {HTMLElement} element
 * @property {() => void} [update] Called at first, and whenever the environment has a new revision.
 */

/**
 * @param {string} environment
 * @param {string} page
 * @param {string} [name] A flag's key, or a segment's name.
 */
export function hrefOf(environment, page, name) {
  return `#/${[environment, page, ...(name === undefined ? [] : [name])].map(encodeURIComponent).join("/")}`;
}

/** @returns {Route} */
export function currentRoute() {
  const [, environment = "", page = "flags", name] = location.hash.split("/").map((part) => {
    try {
      return decodeURIComponent(part);
    } catch {
      return part;
    }
  });
  return { environment, page, name };
}

/** @param {Parameters<typeof hrefOf>} place */
export function go(...place) {
  location.hash = hrefOf(...place);
}
