import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { startServerProcess } from "./server-process.ts";

/** An Ollama with no models, which keeps those it is given in its own folder. */
export async function startEmptyOllama(program: string, env: Record<string, string> = {}) {
  const server = await startServerProcess(program, "/api/version", (port) => ({
    args: ["serve"],
    // Only the desktop app looks for updates, so the cloud is all there is to switch off.
    env: { ...env, OLLAMA_HOST: `127.0.0.1:${port}`, OLLAMA_NO_CLOUD: "1" },
  }));
  const create = async (model: string, modelfile: string, flags: string[] = []) => {
    const file = join(server.folder, "Modelfile");
    await writeFile(file, modelfile);
    await execa(program, ["create", model, "--file", file, ...flags], {
      extendEnv: false,
      env: { HOME: server.folder, OLLAMA_HOST: server.origin },
    });
  };
  return { ...server, create };
}
