const about = (context) => ({ cwd: context.cwd, session_id: context.sessionManager?.getSessionId() })
const tool = (event, context) => ({ ...about(context), tool_name: event.toolName, tool_input: event.input })

export default function (pi) {
  let memory
  let source
  pi.on("session_start", async (event) => {
    memory = undefined
    source = event.reason === "reload" ? "resume" : event.reason
  })
  pi.on("session_compact", async (_, context) => {
    memory = await hook("session-start", { ...about(context), source: "compact" })
  })
  pi.on("before_agent_start", async (event, context) => {
    memory ??= await hook("session-start", { ...about(context), source })
    const content = field(await hook("user-prompt-submit", { ...about(context), prompt: event.prompt }), "additionalContext")
    return {
      ...(memory && { systemPrompt: `${event.systemPrompt}\n\n${memory}` }),
      ...(content && { message: { customType: "memory-agent", content, display: false } }),
    }
  })
  pi.on("tool_call", async (event, context) => {
    const reason = field(await hook("pre-tool-use", tool(event, context)), "permissionDecisionReason")
    if (reason) return { block: true, reason }
  })
  pi.on("tool_result", async (event, context) => {
    const text = field(await hook("post-tool-use", tool(event, context)), "additionalContext")
    if (text) return { content: [...event.content, { type: "text", text }] }
  })
  pi.on("session_shutdown", async (_, context) => {
    await hook("session-end", about(context))
  })
}
