import semver from "semver";
import { parse as parseToml } from "smol-toml";
import { z } from "zod";
import { extractTar } from "../files.ts";
import { download } from "./download.ts";
import { readMirrorUrl } from "./mirror.ts";
import { readPlatform } from "./platform.ts";
import type { InstallRequest } from "./runtime.ts";

export const OFFICIAL_SERVER = "https://static.rust-lang.org";

const componentSchema = z.object({
  version: z.string(),
  target: z.record(z.string(), z.object({ url: z.string().optional(), hash: z.string().optional() })),
});
const manifestSchema = z.object({
  pkg: z.object({ rustc: componentSchema, cargo: componentSchema, "rust-std": componentSchema }),
});

/** Installs the components that rustup's minimal profile has, from the server that rustup would use. */
export async function installRustRelease({
  sandbox,
  directory,
  range,
  signal,
}: InstallRequest): Promise<string> {
  const server = readMirrorUrl("RUSTUP_DIST_SERVER") ?? OFFICIAL_SERVER;
  // The server lists no releases. The channel `1.90` is the last patch release of that series.
  const oldest = semver.minVersion(range);
  const channel = semver.valid(range) ?? `${oldest?.major}.${oldest?.minor}`;
  const manifest = await download(`${server}/dist/channel-rust-${channel}.toml`, { signal });
  const { pkg } = manifestSchema.parse(parseToml(manifest.toString()));
  const [version = ""] = pkg.rustc.version.split(" ");
  if (!semver.satisfies(version, range))
    throw new Error(`The channel ${channel} has ${version}, not ${range}.`);

  const triple = `${(await readPlatform(sandbox)).architecture}-unknown-linux-gnu`;
  for (const [name, { target }] of Object.entries(pkg)) {
    const { url, hash } = target[triple] ?? {};
    if (!url || !hash) throw new Error(`Rust ${version} has no ${name} for ${triple}.`);
    const archive = await download(
      url.replace(OFFICIAL_SERVER, () => server),
      { signal, expectedSha256: hash },
    );
    // The files are under <archive name>/<component name>/.
    await extractTar(sandbox, archive, directory, "--gzip --strip-components=2");
  }
  return version;
}
