// The shapes of the server's answers.

/** @typedef {"client" | "viewer" | "editor" | "admin"} Role */
/** @typedef {{name: string, role: Role, environments: string[], limited: boolean}} Session */
/** @typedef {{severity: "error" | "warning", flag: string | null, message: string, fix: string}} Problem */
/** @typedef {{subject: string, sentences: string[]}} Change */
/** @typedef {{revision: number, changed: boolean, changes: Change[], warnings: Problem[], notes: string[]}} Outcome */
/** @typedef {{name: string, role: Role, environments: string[] | null, createdAt: string, createdBy: string}} Token */

/**
 * @typedef {object} FlagSummary
 * @property {string} key
 * @property {import("../document/entries.js").ValueType | null} type
 * @property {unknown} value
 * @property {boolean} killed
 * @property {boolean} invalid
 * @property {string[]} rules
 * @property {string | null} description
 * @property {string | null} owner
 * @property {string | null} expires
 */

/**
 * @typedef {object} Revision
 * @property {number} revision
 * @property {string} author
 * @property {string} time
 * @property {string} reason
 * @property {string} action
 * @property {Change[]} changes
 * @property {number} omitted
 */

/**
 * @typedef {object} TraceStep
 * @property {number} rule
 * @property {string | null} name
 * @property {"matched" | "failed" | "untestable" | "invalid"} outcome
 * @property {string | null} test
 * @property {string | null} finding
 */

/**
 * @typedef {object} Answer
 * @property {unknown} value
 * @property {"killed" | "invalid" | "rule" | "split" | "fallthrough"} reason
 * @property {string} [variant]
 * @property {TraceStep[]} trace
 */

export {};
