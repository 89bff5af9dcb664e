// Modules and links around the length of the longest address that Firefox opens.

import { randomBytes } from "node:crypto";
import { linkTo, moduleNamed } from "./playground";

export const LONGEST_ADDRESS = (1 << 20) - 4;
export const TOO_LONG = "Firefox opens none over 1 MiB. Send the text as a file instead.";

/** Its weights do not compress, so its link has about 1.2 MiB. */
export const heavyModule = () => `func.func @heavy() -> tensor<850000xi8> {
  %w = "tosa.const"() <{values = dense<"0x${randomBytes(850_000).toString("hex")}"> : tensor<850000xi8>}> : () -> tensor<850000xi8>
  return %w : tensor<850000xi8>
}`;

/** A link to `moduleNamed("long")` of just that length. The page ignores punctuation after a link. */
export const linkOfLength = (length: number) => linkTo({ source: moduleNamed("long"), pipeline: "tosa-to-linalg" }).padEnd(length, ".");
