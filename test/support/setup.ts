import { prepareRuntime } from "../../server/src/platform/runtime";

prepareRuntime();
