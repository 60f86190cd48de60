import { prepareRuntime } from "../../server/src/platform/runtime";

prepareRuntime();
// For the processes that tests start. A test of the cache names a folder of its own.
process.env.OPENCL_LAYOUT_NO_CACHE = "1";
