// The shape of a baseline file, in every version so far. The build makes this a bundle of its own.
import * as z from "zod/mini";
import { severities } from "../../model/finding";
import type { Entry } from "./entry";

export interface StoredBaseline {
  readonly version: 1 | 2;
  readonly findings: readonly Entry[];
  readonly notChecked: readonly Entry[];
}

/** Version 1 is version 2 without the keys that describe the fault. */
export function baselineSchema(): z.ZodMiniType<StoredBaseline> {
  const [text, texts] = [z.optional(z.string()), z.optional(z.array(z.string()))];
  const entries = z.array(
    z.object({
      rule: z.string(),
      file: z.string().check(z.minLength(1)),
      struct: text,
      field: text,
      code: text,
      kernel: text,
      severity: z.optional(z.enum(severities)),
      hosts: texts,
      members: texts,
      terms: texts,
      parameters: texts,
    }),
  );
  return z.object({ version: z.literal([1, 2]), findings: entries, notChecked: entries });
}
