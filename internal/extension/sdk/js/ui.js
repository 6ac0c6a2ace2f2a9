/**
 * @typedef {{action: "accept" | "decline" | "cancel", content?: Record<string, any>}} DialogResult
 * @typedef {{message: string, requestedSchema: object}} DialogRequest
 */

/**
 * Returns session.ui, whose dialogs are all one request with different schemas.
 * @param {(request: DialogRequest) => Promise<DialogResult>} elicit
 */
export function createDialogs(elicit) {
  /**
   * Asks for one field, and returns its value, or null if the user gave none.
   * @param {string} message
   * @param {string} name
   * @param {object} field
   */
  async function askFor(message, name, field) {
    const requestedSchema = { type: "object", properties: { [name]: field }, required: [name] };
    return (await elicit({ message, requestedSchema })).content?.[name] ?? null;
  }

  return {
    elicitation: elicit,
    /** @param {string} message */
    confirm: async (message) =>
      (await askFor(message, "confirmed", { type: "boolean", default: true })) === true,
    /** @type {(message: string, options: string[]) => Promise<string | null>} */
    select: (message, options) => askFor(message, "selection", { type: "string", enum: options }),
    /** @type {(message: string, options?: object) => Promise<string | null>} */
    input: (message, options) => askFor(message, "value", { ...options, type: "string" }),
  };
}
