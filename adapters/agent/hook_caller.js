// Written by memory-agent. `mem integrations remove AGENT` takes it out.
import { execFile } from "node:child_process"

const [program, ...words] = LAUNCHER

// What the hook printed. A failure of ours is silence, and never the client's.
function hook(event, payload) {
  return new Promise((resolve) => {
    const options = { encoding: "utf8", timeout: 10000, windowsHide: true }
    const child = execFile(program, [...words, "hook", "AGENT", event], options, (_, output) => resolve(output ?? ""))
    child.stdin.on("error", () => {}).end(JSON.stringify(payload))
  }).catch(() => "")
}

function field(output, name) {
  try {
    return JSON.parse(output)[name] ?? ""
  } catch {
    return ""
  }
}
