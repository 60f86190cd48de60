// The registry of host languages. No other file outside a language's folder, or its libraries', names it.
import { c } from "../languages/c";
import { java } from "../languages/java";
import type { HostLanguage } from "../languages/language";
import { python } from "../languages/python";

export const hostLanguages: readonly HostLanguage[] = [c, java, python];
