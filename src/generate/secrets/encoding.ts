export type DecodedFile = {
  text: string;
  /** The inverse of the decoding. Absent for a binary file, which cannot be edited safely. */
  encode?(text: string): Buffer;
};

/** Decodes UTF-16 by its BOM, and other text as Latin-1, which preserves each byte of any ASCII superset. */
export function decodeFile(bytes: Buffer): DecodedFile {
  const bom = bytes.length % 2 === 0 ? bytes.toString("hex", 0, 2) : "";
  if (bom === "fffe" || bom === "feff") {
    const swapBytes = (buffer: Buffer) => (bom === "feff" ? Buffer.from(buffer).swap16() : buffer);
    return {
      text: swapBytes(bytes).toString("utf16le"),
      encode: (text) => swapBytes(Buffer.from(text, "utf16le")),
    };
  }
  const text = bytes.toString("latin1");
  if (!bytes.includes(0)) return { text, encode: (edited) => Buffer.from(edited, "latin1") };
  // Dropping single NULs exposes UTF-16 that has no BOM. The copy keeps NUL-terminated strings apart.
  return { text: `${text}\n${text.replace(/\0(?!\0)/g, "")}` };
}
