import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { copyFile, mkdir, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { execa } from "execa";
import { z } from "zod";
import { cached, installPackage } from "./cached-install.ts";
import { startEmptyOllama } from "./ollama-process.ts";

// The fixtures in src/model/fixtures were recorded from these versions.
const LLAMA_CPP = "9222";
const OLLAMA = "0.24.0";

const MODEL_REPOSITORY = "HuggingFaceTB/SmolLM2-135M-Instruct";
const MODEL_REVISION = "12fd25f77366fa6b3b4b768ec3050bf629380bac";
const MODEL_FILES = {
  "config.json": "8eb740e8bbe4cff95ea7b4588d17a2432deb16e8075bc5828ff7ba9be94d982a",
  "generation_config.json": "87b916edaaab66b3899b9d0dd0752727dff6666686da0504d89ae0a6e055a013",
  "model.safetensors": "5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c",
  "special_tokens_map.json": "2b7379f3ae813529281a5c602bc5a11c1d4e0a99107aaa597fe936c1e813ca52",
  "tokenizer.json": "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c",
  "tokenizer_config.json": "4ec77d44f62efeb38d7e044a1db318f6a939438425312dfa333b8382dbad98df",
};

export type ModelServerPaths = { llamaServer: string; ollama: string; weights: string };

/** Installs whichever of the two servers and the model is missing from the cache, and says where they are. */
export async function installModelServers(): Promise<ModelServerPaths> {
  // In a shared environment Ollama loads llama.cpp's copy of the ggml library, and crashes.
  const llamaServer = join(await installPackage("llama.cpp", LLAMA_CPP, "cpu*"), "llama-server");
  const ollama = join(await installPackage("ollama", OLLAMA, "cpu*"), "ollama");
  const model = await cached(`smollm2-135m-${MODEL_REVISION.slice(0, 8)}`, (folder) =>
    installModel(folder, ollama),
  );
  return { llamaServer, ollama, weights: join(model, "model.gguf") };
}

/** The same model in fewer bits. */
export async function installSmallerWeights(): Promise<string> {
  const { llamaServer, weights } = await installModelServers();
  const name = "model-Q4_0.gguf";
  const folder = await cached(`smollm2-135m-${MODEL_REVISION.slice(0, 8)}-q4`, async (into) => {
    await execa(join(dirname(llamaServer), "llama-quantize"), [
      "--allow-requantize",
      weights,
      join(into, name),
      "Q4_0",
      "1",
    ]);
  });
  return join(folder, name);
}

async function installModel(folder: string, ollama: string): Promise<void> {
  const source = join(folder, "safetensors");
  await mkdir(source);
  for (const [name, sha256] of Object.entries(MODEL_FILES)) await download(name, sha256, source);
  await convertToGguf(ollama, source, join(folder, "model.gguf"));
  await rm(source, { recursive: true });
}

async function download(name: string, sha256: string, folder: string): Promise<void> {
  const url = `https://huggingface.co/${MODEL_REPOSITORY}/resolve/${MODEL_REVISION}/${name}`;
  const file = join(folder, name);
  // Unlike Node's fetch, curl follows the host's proxy settings.
  await execa("curl", ["--fail", "--silent", "--show-error", "--location", "--retry", "3", "-o", file, url]);
  const hash = createHash("sha256");
  await pipeline(createReadStream(file), hash);
  const found = hash.digest("hex");
  if (found !== sha256) {
    throw new Error(`${url} arrived with SHA-256 ${found}, not ${sha256}. Run the tests again to retry.`);
  }
}

/** Ollama's converter writes a file that both servers load; llama.cpp's would need Python and PyTorch. */
async function convertToGguf(ollama: string, source: string, target: string): Promise<void> {
  const server = await startEmptyOllama(ollama);
  try {
    await server.create("converted", `FROM "${source}"`, ["--quantize", "q8_0"]);
    const body = JSON.stringify({ model: "converted" });
    const response = await fetch(`${server.origin}/api/show`, { method: "POST", body });
    const { modelfile } = z.object({ modelfile: z.string() }).parse(await response.json());
    const blob = /^FROM (.+)$/m.exec(modelfile)?.[1];
    if (!blob) throw new Error(`Ollama converted the model but named no file for it:\n${modelfile}`);
    await copyFile(blob, target);
  } finally {
    await server.stop();
  }
}
