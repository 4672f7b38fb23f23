export default {
  id: "memory-agent-for-opencode-1",
  setup() {},
  async server({ client, directory }) {
    const memory = sessions(async (id) => {
      const { data } = await client.session.get({ path: { id } })
      return { cwd: data?.directory ?? directory, parent: data?.parentID }
    })
    return {
      "chat.message": async ({ sessionID }, { parts }) => {
        const typed = parts.filter((part) => part.type === "text" && !part.synthetic)
        const text = typed.length && (await memory.prompted(sessionID, typed.map((part) => part.text).join("\n")))
        if (text) parts.push({ ...typed[0], id: `${typed[0].id}m`, text, synthetic: true })
      },
      "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
        const text = sessionID && (await memory.opening(sessionID))
        if (text) system.push(text)
      },
      "experimental.session.compacting": ({ sessionID }) => memory.compacted(sessionID),
      "tool.execute.before": ({ sessionID, tool }, { args }) => memory.guard(sessionID, tool, args),
      "tool.execute.after": async ({ sessionID, tool, args }, result) => {
        const text = await memory.used(sessionID, tool, args)
        if (text) result.output += `\n\n${text}`
      },
    }
  },
}
