import type { FixProposer } from "./fix";
import { printfConversionFixes } from "./kernel/printf-conversion";
import { promoteTableFixes } from "./kernel/promote-table";
import { vectorLiteralFixes } from "./kernel/vector-literals";
import { vectorLoadFixes } from "./kernel/vector-loads";

/** For the findings inside kernel code. A packed struct is realigned by the struct fixes. */
export const kernelFixes: FixProposer[] = [
  promoteTableFixes,
  vectorLiteralFixes,
  vectorLoadFixes,
  printfConversionFixes,
];
