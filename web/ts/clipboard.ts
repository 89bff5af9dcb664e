// Copies a text that is still to be made. A browser lets a page write to the clipboard only during a click or a key, or
// briefly after it, so the write starts then, with a promise of the text.

export class Copy {
  private supply: (text: Blob) => void = () => undefined;
  private withhold: () => void = () => undefined;
  private readonly isWritten = write(
    new Promise((resolve, reject) => {
      [this.supply, this.withhold] = [resolve, reject];
    }),
  );

  /** False if the browser refused. */
  finish(text: string): Promise<boolean> {
    this.supply(new Blob([text], { type: "text/plain" }));
    return this.isWritten;
  }

  /** Leaves the clipboard as it was, unless the copy has been finished. */
  abandon(): void {
    this.withhold();
  }
}

async function write(text: Promise<Blob>): Promise<boolean> {
  // An abandoned copy is no error of the page's.
  text.catch(() => undefined);
  try {
    await navigator.clipboard.write([new ClipboardItem({ "text/plain": text })]);
    return true;
  } catch {
    // Also where there is no clipboard, as over plain HTTP from another machine.
    return false;
  }
}
