import { watch } from "node:fs";
import { readFolder, writeChanges } from "./disk.ts";
import { Site } from "./site.ts";
import type { Files } from "./types.ts";

const [source, output, flag] = process.argv.slice(2);
if (!source || !output || (flag && flag !== "--watch")) {
  console.error("usage: quill <source folder> <output folder> [--watch]");
  process.exit(2);
}

const site = new Site();
let written: Files = {};

function build(): boolean {
  try {
    const { files, rendered } = site.build(readFolder(source));
    writeChanges(output, written, files);
    written = files;
    console.log(`${Object.keys(files).length} files, ${rendered.length} pages rendered`);
    return true;
  } catch (error) {
    console.error((error as Error).message);
    return false;
  }
}

const succeeded = build();
if (flag) watch(source, { recursive: true }, build);
else if (!succeeded) process.exit(1);
