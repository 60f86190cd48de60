import type { FixProposer } from "./fix";
import { joclArgumentFixes } from "./java/jocl-argument";
import { nativeOrderFixes } from "./java/native-order";
import { unwrapPointerFixes } from "./java/unwrap-pointer";

export const javaFixes: FixProposer[] = [nativeOrderFixes, joclArgumentFixes, unwrapPointerFixes];
