/**
 * Reads CSV as it arrives. The rows are the same wherever the text is split into chunks.
 * A row ends with LF, CRLF or CR. A quoted field may hold commas and line breaks, and "" for a quote.
 */
export class CsvReader {
  private row: string[] = [];
  private field = "";
  private isQuoted = false;
  private isRowStarted = false;
  private previous = "";

  /** Returns the rows that this chunk completes. */
  push(chunk: string): string[][] {
    const rows: string[][] = [];
    for (let index = 0; index < chunk.length; index++) {
      const character = chunk[index];
      const previous = this.previous;
      this.previous = character;
      if (!this.isQuoted && character === "\n" && previous === "\r") continue;
      this.isRowStarted = true;
      if (character === '"') {
        if (!this.isQuoted && previous === '"') this.field += '"';
        this.isQuoted = !this.isQuoted;
      } else if (this.isQuoted) {
        this.field += character;
      } else if (character === ",") {
        this.endField();
      } else if (character === "\n" || character === "\r") {
        rows.push(this.endRow());
      } else {
        this.field += character;
      }
    }
    return rows;
  }

  /** Returns the last row, if the text did not end with a line break. */
  end(): string[][] {
    return this.isRowStarted ? [this.endRow()] : [];
  }

  private endField(): void {
    this.row.push(this.field);
    this.field = "";
  }

  private endRow(): string[] {
    this.endField();
    const row = this.row;
    this.row = [];
    this.isRowStarted = false;
    return row;
  }
}
