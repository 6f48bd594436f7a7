// Written by `handoff install`, which replaces it. Passes OpenCode's events to `handoff hook`,
// which makes every decision.
import { spawnSync } from "node:child_process"

/**
 * @typedef {{ deny?: string, context?: string, notice?: string }} Answer
 * @typedef {object} Session
 * @property {string} [parent] the top window, for a subagent
 * @property {number} [tokens] the size of the latest request and its answer
 * @property {string} [model]
 * @property {string[]} unsaid context that is not yet in the conversation
 */

const MISSING =
  "handoff is not on PATH, so its gate is off here. " +
  "Install a release binary, or run cargo install --path . in the handoff source."

/** @type {import("@opencode-ai/plugin").Plugin} */
export const Handoff = async ({ client, directory }) => {
  /** @type {Map<string, Session>} */
  const sessions = new Map()
  /** @type {Map<string | undefined, object>} each model's token limits */
  const limits = new Map()

  /**
   * @param {string} event
   * @param {Session} session
   * @param {{ input: { sessionID: string }, output?: object }} call
   */
  function ask(event, session, call) {
    const { parent, tokens, model } = session
    const input = JSON.stringify({ ...call, cwd: directory, parent, tokens, limit: limits.get(model) })
    const run = spawnSync("handoff", ["hook", "opencode", event], { cwd: directory, input, timeout: 10_000 })
    /** @type {Answer} */
    let answer = {}
    if (run.status === 0) answer = JSON.parse(run.stdout.toString() || "{}")
    else if (event === "session.created" && !run.pid && !parent) answer = { notice: MISSING }

    const message = answer.notice ?? (event === "chat.message" ? answer.deny : undefined)
    if (message) {
      const body = { message, variant: /** @type {const} */ ("warning"), duration: 15_000 }
      // Late, so as to replace the bare "server error" that OpenCode shows for a blocked prompt.
      setTimeout(() => client.tui.showToast({ body }).catch(() => {}), 500)
    }
    if (answer.deny) throw new Error(answer.deny)
    if (answer.context) session.unsaid.push(answer.context)
  }

  /**
   * OpenCode has no event for a resumed session, so a session starts when we first meet it.
   * @param {string} sessionID
   * @returns {Promise<Session>}
   */
  async function meet(sessionID) {
    const known = sessions.get(sessionID)
    if (known) return known
    const parentID = (await client.session.get({ path: { id: sessionID } })).data?.parentID
    /** @type {Session} */
    const session = { parent: parentID && ((await meet(parentID)).parent ?? parentID), unsaid: [] }
    sessions.set(sessionID, session)
    ask("session.created", session, { input: { sessionID } })
    return session
  }

  /** @param {Session} session */
  const say = (session) => session.unsaid.splice(0).join("\n\n")

  return {
    "chat.message": async (input, output) => {
      const session = await meet(input.sessionID)
      const parts = output.parts.filter((part) => part.type === "text")
      ask("chat.message", session, { input, output: { parts } })
      const last = parts.at(-1)
      if (last && session.unsaid.length) {
        output.parts.push({ ...last, id: `${last.id}h`, text: say(session), synthetic: true })
      }
    },
    "tool.execute.before": async (input, output) => {
      ask("tool.execute.before", await meet(input.sessionID), { input, output })
    },
    "tool.execute.after": async (input, output) => {
      const session = await meet(input.sessionID)
      ask("tool.execute.after", session, { input })
      // An MCP tool's result has another shape.
      if (session.unsaid.length && typeof output?.output === "string") output.output += `\n\n${say(session)}`
    },
    "experimental.session.compacting": async (input) => {
      ask("experimental.session.compacting", await meet(input.sessionID), { input })
    },
    // The system prompt is not kept, so it carries context only until a message or result can.
    "experimental.chat.system.transform": async ({ sessionID, model }, output) => {
      limits.set(`${model.providerID}/${model.id}`, model.limit)
      output.system.push(...(sessions.get(sessionID ?? "")?.unsaid ?? []))
    },
    "shell.env": async ({ sessionID }, output) => {
      if (sessionID) output.env.OPENCODE_SESSION_ID = (await meet(sessionID)).parent ?? sessionID
    },
    event: async ({ event }) => {
      if (event.type === "message.updated" && event.properties.info.role === "assistant") {
        const { sessionID, tokens, summary, providerID, modelID } = event.properties.info
        const used = tokens.input + tokens.output + tokens.cache.read + tokens.cache.write
        const session = sessions.get(sessionID)
        if (session && used && !summary) Object.assign(session, { tokens: used, model: `${providerID}/${modelID}` })
      } else if (event.type === "session.compacted") {
        const session = await meet(event.properties.sessionID)
        session.tokens = undefined
        ask("session.compacted", session, { input: event.properties })
      }
    },
    dispose: async () => {
      for (const [sessionID, session] of sessions) {
        if (!session.parent) ask("dispose", session, { input: { sessionID } })
      }
    },
  }
}
