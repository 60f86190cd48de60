// The registry of libraries. Of those that serve one language, the first that answers a call has it.
import { boostCompute } from "../libraries/boost-compute";
import { cApiLibrary } from "../libraries/c-api";
import { openClHpp } from "../libraries/opencl-hpp";
import type { LibrarySet } from "../libraries/registration";
import { standardLibraries } from "../libraries/standard";

export const librarySets: readonly LibrarySet[] = [cApiLibrary, openClHpp, boostCompute, standardLibraries];
