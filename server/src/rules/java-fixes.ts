import type { FixProposer } from "../edits/fix";
import { joclArgumentFixes } from "../edits/java/jocl-argument";
import { nativeOrderFixes } from "./byte-order/fix";
import { unwrapPointerFixes } from "../edits/java/unwrap-pointer";

export const javaFixes: FixProposer[] = [nativeOrderFixes, joclArgumentFixes, unwrapPointerFixes];
