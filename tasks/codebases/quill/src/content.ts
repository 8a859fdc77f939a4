import { aboveFold, hasFold, stripMarkers } from "./markers.ts";

/** The rendered body of a page, in the forms that templates need. */
export class Content {
  readonly full: string;
  readonly summary: string;

  constructor(private readonly html: string) {
    this.full = stripMarkers(html);
    this.summary = stripMarkers(aboveFold(html));
  }

  /** Whether the summary stops at a fold. */
  get truncated(): boolean {
    return hasFold(this.html);
  }
}
