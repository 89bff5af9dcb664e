import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** Where a program is on PATH, if it is. */
export const onPath = (name: string) =>
  (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);
