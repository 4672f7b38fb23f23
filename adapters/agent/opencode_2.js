export default {
  id: "memory-agent",
  async setup({ session, tool }) {
    const memory = sessions(async (sessionID) => {
      const { location, parentID } = await session.get({ sessionID })
      return { cwd: location.directory, parent: parentID }
    })
    const recalled = new Map() // By message. Put into the prompt itself, it would be stored as the user's words.
    await session.hook("prompt", async ({ sessionID, messageID, prompt }) => {
      const text = await memory.prompted(sessionID, prompt.text)
      if (text) recalled.set(messageID, text)
    })
    await session.hook("context", async ({ sessionID, system, messages }) => {
      const opening = await memory.opening(sessionID)
      if (opening) system.push({ type: "text", text: opening })
      messages.forEach((message, at) => {
        const text = recalled.get(message.id)
        if (text) messages[at] = { ...message, content: [...message.content, { type: "text", text }] }
      })
    })
    await session.hook("compaction", async ({ sessionID }) => void (await memory.compacted(sessionID)))
    await tool.hook("execute.before", (call) => memory.guard(call.sessionID, call.tool, call.input))
    await tool.hook("execute.after", async (call) => {
      const text = Array.isArray(call.result?.content) && (await memory.used(call.sessionID, call.tool, call.input))
      if (text) call.result = { ...call.result, content: [...call.result.content, { type: "text", text }] }
    })
  },
}
