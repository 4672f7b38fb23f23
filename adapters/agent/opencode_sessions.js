// A subagent is a session with a parent. Each session's opening text goes into every request, and is never stored.
function sessions(describe) {
  const known = new Map()

  async function open(id, task) {
    const { cwd, parent } = await describe(id)
    const about = { cwd, session_id: parent ?? id, agent_id: parent && id }
    const opening = parent
      ? field(await hook("subagent-start", { ...about, task }), "additionalContext")
      : await hook("session-start", { ...about, source: "startup" })
    return { about, opening }
  }

  function session(id, task) {
    if (!known.has(id)) known.set(id, open(id, task).catch(() => ({ about: {}, opening: "" })))
    return known.get(id)
  }

  const ask = async (event, id, payload) => hook(event, { ...(await session(id, payload.prompt)).about, ...payload })
  return {
    opening: async (id) => (await session(id)).opening,
    compacted: (id) => ask("session-start", id, { source: "compact" }),
    prompted: async (id, prompt) => field(await ask("user-prompt-submit", id, { prompt }), "additionalContext"),
    used: async (id, tool_name, tool_input) =>
      field(await ask("post-tool-use", id, { tool_name, tool_input }), "additionalContext"),
    async guard(id, tool_name, tool_input) {
      const reason = field(await ask("pre-tool-use", id, { tool_name, tool_input }), "permissionDecisionReason")
      if (reason) throw new Error(reason)
    },
  }
}
