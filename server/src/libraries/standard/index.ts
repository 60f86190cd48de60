// The C and C++ standard libraries with their look-alikes in Boost and Qt, as far as they hold or hand on kernels, names
// and arrays. A method that has no model forgets what it may have changed, and none of them binds a kernel.
import type { Library } from "../../trace/library";
import type { LibrarySet } from "../registration";
import { cFunctions } from "./c-functions";
import { functional } from "./functional";
import { holders } from "./holders";
import { maps } from "./maps";
import { sequences } from "./sequences";
import { strings } from "./strings";
import { tuples } from "./tuples";
import { utilities } from "./utilities";

const unmodelled: Library = {
  call: (call, interpreter) =>
    call.path.startsWith("std::") && call.form === "call" ? interpreter.skipInert(call) : undefined,
};

export const standardLibraries: LibrarySet = {
  language: "c",
  make: () => [cFunctions, strings, sequences, maps, tuples, holders, functional, utilities, unmodelled],
};
