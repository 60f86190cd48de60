import type { FixProposer } from "./fix";
import { printfConversionFixes } from "./printf-conversion";
import { promoteTableFixes } from "./promote-table";
import { vectorLiteralFixes } from "./vector-literals";
import { vectorLoadFixes } from "./vector-loads";

/** For the findings inside kernel code. A packed struct is realigned by the struct fixes. */
export const kernelFixes: FixProposer[] = [
  promoteTableFixes,
  vectorLiteralFixes,
  vectorLoadFixes,
  printfConversionFixes,
];
